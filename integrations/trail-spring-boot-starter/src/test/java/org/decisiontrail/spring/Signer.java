package org.decisiontrail.spring;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.Checkpoint;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.spi.TrailStore;

/** What an operator makes by hand, once: a key and a first checkpoint. */
record Signer(TrailPrivateKey key, Path folder) {
  static Signer in(Path folder) {
    TrailPrivateKey key = TrailPrivateKey.generate("example.com/test");
    key.write(folder.resolve("trail.key"));
    key.publicKey().write(folder.resolve("trail.pub"));
    return new Signer(key, folder);
  }

  Signer startAnchor(TrailStore store) {
    try (Trail trail = Trail.on(store)) {
      trail.log().firstCheckpoint(key, Anchor.file(folder.resolve("anchor")));
    }
    return this;
  }

  Checkpoint checkpoint() {
    return Checkpoint.read(folder.resolve("anchor"), TrustedKeys.of(key.publicKey()));
  }

  String[] properties(String... more) {
    return Stream.concat(
            Stream.of(
                "decision-trail.signing.key=" + folder.resolve("trail.key"),
                "decision-trail.signing.anchor=" + folder.resolve("anchor"),
                "decision-trail.signing.interval=30ms",
                "decision-trail.verification.interval=30ms"),
            Stream.of(more))
        .toArray(String[]::new);
  }
}
