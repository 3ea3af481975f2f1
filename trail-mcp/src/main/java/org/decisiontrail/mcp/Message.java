package org.decisiontrail.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.SequenceInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.decisiontrail.internal.shared.JsonInput;
import org.decisiontrail.internal.shared.Unicode;
import org.jspecify.annotations.Nullable;

/**
 * One line of input. It is held in pieces and never as a string, and is checked in a streaming pass
 * before a tree is built, since either can take many times the line's size.
 */
final class Message {
  /** What {@link #parse} returns for a line with nothing on it. */
  static final Object BLANK = new Object();

  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_VALUES = 100_000;
  private static final int PIECE_BYTES = 1 << 16;
  private static final int SHORT_BYTES = 4 << 20;
  private static final char BYTE_ORDER_MARK = '\ufeff';
  private static final ObjectMapper STRICT =
      new ObjectMapper(
          JsonFactory.builder()
              .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(Thought.MAX_CONTENT_BYTES)
                      .build())
              .build());

  private final InputStream line;
  private final Deque<ByteSource> pieces = new ArrayDeque<>();
  private int size;

  /** Reads a line, or as much of it as shows that it is too long. */
  Message(InputStream line) throws IOException {
    this.line = line;
    byte[] piece;
    do {
      piece = line.readNBytes(PIECE_BYTES);
      pieces.add(ByteSource.wrap(piece));
      size += piece.length;
    } while (piece.length == PIECE_BYTES && size <= MAX_BYTES);
  }

  /**
   * Returns the line's value, once.
   *
   * @throws InvalidInputException if it is refused; then {@link #envelope} can be read
   */
  @Nullable Object parse() throws IOException {
    if (size > MAX_BYTES) {
      throw new InvalidInputException(
          "the message is over the limit of 64 MiB; \"content\" may have up to 16 MiB");
    }
    try {
      if (countValues() == 0) {
        return BLANK;
      }
    } catch (CharacterCodingException e) {
      throw new InvalidInputException("the message is not UTF-8");
    } catch (JsonProcessingException e) {
      if (size <= SHORT_BYTES) {
        return parseAsText();
      }
      throw new InvalidInputException(
          e instanceof StreamConstraintsException
              ? "the JSON nests more than 1,000 deep, or has a key or a number that is too long"
              : "the message is not valid JSON, or gives a key twice");
    }
    // Each piece is let go as the tree grows.
    try (JsonParser parser = parser(Iterables.consumingIterable(pieces))) {
      return STRICT.readValue(parser, Object.class);
    }
  }

  Envelope envelope() throws IOException {
    return Envelope.read(new SequenceInputStream(ByteSource.concat(pieces).openStream(), line));
  }

  private int countValues() throws IOException {
    int count = 0;
    try (JsonParser parser = parser(pieces)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if ((token.isScalarValue() || token.isStructStart()) && ++count > MAX_VALUES) {
          throw new InvalidInputException("the message is over the limit of 100,000 JSON values");
        }
        if (token == JsonToken.VALUE_STRING && isTooLong(parser)) {
          String key = String.valueOf(parser.currentName());
          throw new InvalidInputException(
              (key.equals("content") ? "\"content\"" : "a string")
                  + " is over the limit of 16 MiB");
        }
        if (parser.getParsingContext().inRoot() && parser.nextToken() != null) {
          throw new JsonParseException(parser, "more text follows");
        }
      }
    }
    return count;
  }

  private static boolean isTooLong(JsonParser parser) throws IOException {
    try {
      return parser.getTextLength() > Thought.MAX_CONTENT_BYTES;
    } catch (StreamConstraintsException e) {
      return true;
    }
  }

  /** The library's reader names the place and the cause of a fault, but needs the whole text. */
  private @Nullable Object parseAsText() throws IOException {
    String text = Unicode.decode(ByteSource.concat(pieces).read(), "the message").stripTrailing();
    text = text.indexOf(BYTE_ORDER_MARK) == 0 ? text.substring(1) : text;
    return text.isEmpty() ? BLANK : JsonInput.parse(text);
  }

  private static JsonParser parser(Iterable<ByteSource> pieces) throws IOException {
    InputStream bytes = ByteSource.concat(pieces).openStream();
    PushbackReader text = new PushbackReader(new InputStreamReader(bytes, UTF_8.newDecoder()));
    int first = text.read();
    if (first != BYTE_ORDER_MARK && first != -1) {
      text.unread(first);
    }
    return STRICT.createParser(text);
  }
}
