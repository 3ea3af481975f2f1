package org.decisiontrail.spring;

import jakarta.persistence.EntityManagerFactory;
import org.junit.jupiter.api.Tag;
import org.springframework.orm.jpa.SharedEntityManagerCreator;

@Tag("slow")
class JpaTransactionTest extends TransactionContract {
  @Override
  protected String setting() {
    return "spring.jpa.hibernate.ddl-auto=none";
  }

  @Override
  protected void insertRefund(String id) {
    SharedEntityManagerCreator.createSharedEntityManager(
            application.getBean(EntityManagerFactory.class))
        .persist(new Refund(id));
  }
}
