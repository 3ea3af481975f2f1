package org.decisiontrail.spring;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Refund {
  @Id String id;

  Refund() {}

  Refund(String id) {
    this.id = id;
  }
}
