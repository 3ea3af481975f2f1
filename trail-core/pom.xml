<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.decisiontrail</groupId>
    <artifactId>decision-trail</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>trail-core</artifactId>
  <description>Records, hashes and verifies a Decision Trail.</description>

  <dependencies>
    <dependency>
      <groupId>org.decisiontrail</groupId>
      <artifactId>trail-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.decisiontrail</groupId>
      <artifactId>trail-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Mutation testing of the code that decides a verdict. -->
    <profile>
      <id>mutation</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <targetClasses>
                <param>org.decisiontrail.core.Attestation</param>
                <param>org.decisiontrail.core.ConsistencyProof</param>
                <param>org.decisiontrail.core.HistoryReader</param>
                <param>org.decisiontrail.core.Policy</param>
                <param>org.decisiontrail.internal.attest.*</param>
                <param>org.decisiontrail.internal.encoding.*</param>
                <param>org.decisiontrail.internal.log.*</param>
                <param>org.decisiontrail.internal.note.*</param>
                <param>org.decisiontrail.internal.recover.*</param>
                <param>org.decisiontrail.internal.report.*</param>
                <param>org.decisiontrail.internal.tree.*</param>
                <param>org.decisiontrail.internal.verify.*</param>
              </targetClasses>
              <targetTests>
                <param>org.decisiontrail.*</param>
              </targetTests>
              <outputFormats>
                <param>CSV</param>
                <param>HTML</param>
              </outputFormats>
              <jvmArgs>
                <arg>-Xmx1g</arg>
              </jvmArgs>
              <threads>2</threads>
            </configuration>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
