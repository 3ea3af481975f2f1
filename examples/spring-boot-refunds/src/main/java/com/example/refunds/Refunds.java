package com.example.refunds;

import org.decisiontrail.ThoughtType;
import org.decisiontrail.core.Step;
import org.decisiontrail.spring.TransactionalTrail;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Makes refunds, so that none exists without its decision, and no decision without its refund. */
@Service
class Refunds {
  private final JdbcClient sql;
  private final TransactionalTrail trail;

  Refunds(JdbcClient sql, TransactionalTrail trail) {
    this.sql = sql;
    this.trail = trail;
  }

  @Tool(description = "Pays money back on an order")
  @Transactional
  String refund(String orderId, int cents, String reason) {
    Step note = Step.note().text("Refund " + cents + " cents: " + reason).build();
    trail.append(
        note.thought()
            .type(ThoughtType.DECISION)
            .taskId("order-" + orderId)
            .agentId("refunds")
            .build());
    int inserted =
        sql.sql("INSERT INTO refunds (order_id, cents) VALUES (?, ?) ON CONFLICT DO NOTHING")
            .params(orderId, cents)
            .update();
    if (inserted == 0) {
      throw new IllegalStateException("this order has been refunded already");
    }
    return "refunded";
  }
}
