import org.jspecify.annotations.NullMarked;

/** A trail's MCP tools. Start at {@link org.decisiontrail.mcp.TrailTools}. */
@NullMarked
module org.decisiontrail.mcp {
  requires transitive io.modelcontextprotocol.sdk.mcp.core;
  requires transitive org.decisiontrail.core;
  requires com.fasterxml.jackson.core;
  requires com.fasterxml.jackson.databind;
  requires com.google.common;
  requires org.reactivestreams;
  requires reactor.core;
  requires static org.jspecify;

  // The SDK needs these two, and as an automatic module it cannot say so.
  requires com.networknt.schema;
  requires org.slf4j;

  exports org.decisiontrail.mcp;
}
