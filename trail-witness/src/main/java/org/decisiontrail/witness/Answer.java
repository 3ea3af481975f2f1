package org.decisiontrail.witness;

/** What the server says to one request. */
record Answer(int status, String contentType, String body) {
  private static final String TEXT = "text/plain; charset=utf-8";

  static Answer ok(String body) {
    return new Answer(200, TEXT, body);
  }

  static Answer refusal(int status, String why) {
    return new Answer(status, TEXT, why + '\n');
  }

  static Answer knowsSize(long size) {
    return new Answer(409, "text/x.tlog.size", size + "\n");
  }
}
