package org.decisiontrail.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.decisiontrail.scripted.Transcript;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class JdbcTransactionTest extends TransactionContract {
  @Override
  protected String setting() {
    return "spring.autoconfigure.exclude="
        + "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration,"
        + "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration";
  }

  @Override
  protected void insertRefund(String id) {
    sql.sql("INSERT INTO refund VALUES (?)").param(id).update();
  }

  @Test
  void aRollbackToASavepointTakesOnlyTheDecisionsSince() {
    work()
        .run(
            () -> {
              work().runNested(() -> inTransaction.append(decision("saved").build()));
              assertThatThrownBy(
                      () ->
                          work()
                              .runNested(
                                  failing(() -> inTransaction.append(decision("dropped").build()))))
                  .hasMessage("no");
              inTransaction.append(decision("saved").build());
            });

    assertThat(Transcript.of(trail, "saved")).hasSize(2);
    assertThat(Transcript.of(trail, "dropped")).isEmpty();
  }
}
