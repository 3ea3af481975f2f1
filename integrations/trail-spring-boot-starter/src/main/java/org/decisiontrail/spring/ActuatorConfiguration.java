package org.decisiontrail.spring;

import io.micrometer.core.instrument.binder.MeterBinder;
import org.decisiontrail.core.AgentRecorder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Shows the trail's state as health and as meters. */
@Configuration(proxyBeanMethods = false)
final class ActuatorConfiguration {
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  static final class Probe {
    @Bean
    @ConditionalOnMissingBean(name = "trailHealthIndicator")
    @ConditionalOnEnabledHealthIndicator("trail")
    HealthIndicator trailHealthIndicator(Watch watch) {
      return () -> {
        Watch.Reading reading = watch.reading();
        Health.Builder health =
            reading.alarms().isEmpty()
                ? Health.up()
                : Health.down().withDetail("alarms", reading.alarms());
        return health.withDetails(reading.details()).build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static final class Metrics {
    @Bean
    @ConditionalOnMissingBean(name = "trailMeters")
    MeterBinder trailMeters(Appends appends, Watch watch, ObjectProvider<AgentRecorder> recorders) {
      return new TrailMeters(appends, watch, recorders.stream().toList());
    }
  }
}
