module com.example.host {
  requires org.decisiontrail.mcp;
}
