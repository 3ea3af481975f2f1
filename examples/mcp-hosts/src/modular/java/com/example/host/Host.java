package com.example.host;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import java.io.InputStream;
import java.io.OutputStream;
import org.decisiontrail.core.Trail;
import org.decisiontrail.mcp.TrailTools;

/** A server of the SDK's that has the trail's tools. */
final class Host {
  private Host() {}

  static McpSyncServer start(Trail trail, InputStream in, OutputStream out) {
    return McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper(), in, out))
        .tools(TrailTools.of(trail).maxReply(40_000).syncTools())
        .build();
  }
}
