package org.decisiontrail.internal.shared;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.jspecify.annotations.Nullable;

/** Reads JSON strictly, with errors that give the place and the cause but never the text. */
@SuppressWarnings("exports")
public final class JsonInput {
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          // The shared table of names can overflow on honest keys that happen to collide.
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Jcs.MAX_DEPTH)
                  .maxStringLength(Thought.MAX_CONTENT_BYTES)
                  .build())
          .build();

  /** Apart, since streaming readers should not wait for databind to load. */
  private static final class Trees {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }

  private JsonInput() {}

  /** Returns the one value in a text, as maps, lists, strings, numbers, booleans and null. */
  public static @Nullable Object parse(String json) {
    try {
      return read(
              FACTORY.createParser(json),
              parser -> Optional.ofNullable(Trees.MAPPER.readValue(parser, Object.class)))
          .orElse(null);
    } catch (IOException e) {
      throw new UncheckedIOException("a string cannot fail to be read", e);
    }
  }

  /** Reads one value, from the token that the parser is at to its last. */
  public interface ValueReader<T> {
    /** Returns what the value stands for. */
    T read(JsonParser parser) throws IOException;
  }

  /** Streams the one value in a text to a reader, which can refuse it before it fills the heap. */
  public static <T> T read(Reader json, ValueReader<T> reader) throws IOException {
    return read(FACTORY.createParser(json), reader);
  }

  private static <T> T read(JsonParser parser, ValueReader<T> reader) throws IOException {
    try (parser) {
      try {
        if (parser.nextToken() == null) {
          throw new InvalidInputException("the JSON is empty");
        }
        T value = reader.read(parser);
        if (parser.nextToken() != null) {
          throw new InvalidInputException(place(parser) + ": more text follows the JSON value");
        }
        return value;
      } catch (JsonProcessingException e) {
        throw new InvalidInputException(place(parser) + ": " + cause(e, parser));
      }
    }
  }

  /** Returns the string that a text starts with, or null if it starts with anything else. */
  static @Nullable String string(String json) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      return parser.nextTextValue();
    } catch (IOException e) {
      return null;
    }
  }

  private static String place(JsonParser parser) {
    JsonLocation location = parser.currentLocation();
    return "line " + location.getLineNr() + ", column " + location.getColumnNr();
  }

  /** Jackson's messages quote the input, which may be content, so they are never passed on. */
  static String cause(JsonProcessingException e, JsonParser parser) {
    String message = String.valueOf(e.getOriginalMessage());
    String name = String.valueOf(parser.getParsingContext().getCurrentName());
    // In structured content a key can be data, such as an address.
    String key = name.matches("[A-Za-z_]{1,24}") ? "the key \"" + name + '"' : "a key";
    if (message.startsWith("Duplicate field")) {
      return key + " is given twice";
    } else if (message.startsWith("String value length")) {
      return (parser.getParsingContext().inObject() ? "the value of " + key : "a string")
          + " is over the limit of 16 MiB";
    } else if (message.startsWith("Document nesting depth")) {
      return "JSON nests more than 1,000 deep";
    } else if (message.startsWith("Number value length")) {
      return "a number has more than 1,000 digits";
    } else if (message.startsWith("Name length")) {
      return "a key has more than 50,000 characters";
    } else if (message.startsWith("Unexpected end-of-input")) {
      return "the JSON is cut off";
    } else if (message.startsWith("Invalid UTF-8")) {
      return "the text is not JSON in UTF-8";
    } else if (message.startsWith("Illegal unquoted character")) {
      return "a string is cut off, or has a raw line break or control character";
    }
    return "not valid JSON";
  }
}
