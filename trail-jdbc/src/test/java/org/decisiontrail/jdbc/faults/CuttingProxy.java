package org.decisiontrail.jdbc.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Stands between a client and a server of this test, on loopback, and cuts or silences connections.
 */
final class CuttingProxy implements AutoCloseable {
  enum Cut {
    NONE,
    /** The server never gets the request. */
    REQUEST_LOST,
    /** The server acts on the request, and the client never hears. */
    REPLY_LOST,
    /** The client is cut off, and the server gets the request at {@link #deliverLate()}. */
    REQUEST_LATE,
    /** Nothing more is read or passed on, and both ends stay open. */
    SILENT_REQUEST,
    /** The server acts on the request, and then both ends stay open and hear nothing. */
    SILENT_REPLY
  }

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Semaphore late = new Semaphore(0);
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile Function<String, Cut> plan = request -> Cut.NONE;

  CuttingProxy(int serverPort) throws IOException {
    Background.thread(() -> accept(serverPort));
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Sets what happens to each request of the connections that are made from now on. */
  void plan(Function<String, Cut> plan) {
    this.plan = plan;
  }

  void deliverLate() {
    late.release();
  }

  @Override
  public void close() throws IOException {
    late.release(1000);
    closed.complete(null);
    listener.close();
  }

  private void accept(int serverPort) {
    try {
      while (true) {
        Link link =
            new Link(listener.accept(), new Socket(listener.getInetAddress(), serverPort), plan);
        Background.thread(link::forwardRequests);
        Background.thread(link::forwardReplies);
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** A message is a type and a length. The login's has no type, and TLS's is not readable. */
  private static boolean endsARequest(byte[] bytes, int count) {
    if (!Character.isLetter(bytes[0])) {
      return true;
    }
    int at = 0;
    byte type = 0;
    for (; at + 5 <= count; at += 1 + ByteBuffer.wrap(bytes).getInt(at + 1)) {
      type = bytes[at];
    }
    return at == count && "PBDEC".indexOf(type) < 0;
  }

  private final class Link {
    final Socket client;
    final Socket server;
    final Function<String, Cut> plan;
    final Semaphore replied = new Semaphore(0);
    volatile boolean losesReply;
    volatile boolean silent;
    boolean inStep = true;

    Link(Socket client, Socket server, Function<String, Cut> plan) throws IOException {
      this.client = client;
      this.server = server;
      this.plan = plan;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
    }

    void forwardRequests() {
      byte[] buffer = new byte[1 << 16];
      try (client;
          server) {
        for (int count; (count = readRequest(buffer)) > 0; ) {
          Cut cut = plan.apply(new String(buffer, 0, count, ISO_8859_1));
          if (cut == Cut.SILENT_REQUEST || cut == Cut.SILENT_REPLY) {
            silent = true;
            server.getOutputStream().write(buffer, 0, cut == Cut.SILENT_REPLY ? count : 0);
            closed.join();
            return;
          } else if (cut == Cut.REQUEST_LOST) {
            return;
          } else if (cut == Cut.REQUEST_LATE) {
            client.shutdownOutput();
            late.acquireUninterruptibly();
          }
          if (cut != Cut.NONE) {
            losesReply = true;
          }
          server.getOutputStream().write(buffer, 0, count);
          if (losesReply) {
            replied.acquireUninterruptibly();
            return;
          }
        }
      } catch (IOException ignored) {
        // The other direction has closed the sockets.
      }
    }

    /** Reads on to the end of a request, so that a count of requests does not depend on timing. */
    private int readRequest(byte[] buffer) throws IOException {
      int count = client.getInputStream().read(buffer);
      while (count > 0 && inStep && !endsARequest(buffer, count)) {
        int more = client.getInputStream().read(buffer, count, buffer.length - count);
        inStep = more > 0; // After a request too large for the buffer, bytes pass as they come.
        count += Math.max(more, 0);
      }
      return count;
    }

    void forwardReplies() {
      byte[] buffer = new byte[1 << 16];
      try (client;
          server) {
        for (int count; (count = server.getInputStream().read(buffer)) > 0 && !losesReply; ) {
          client.getOutputStream().write(buffer, 0, silent ? 0 : count);
        }
        if (silent) {
          closed.join();
        }
      } catch (IOException ignored) {
        // The other direction has closed the sockets.
      } finally {
        replied.release();
      }
    }
  }
}
