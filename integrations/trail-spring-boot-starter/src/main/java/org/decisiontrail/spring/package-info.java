/**
 * Opens, signs and watches a trail in a Spring Boot application, as {@code decision-trail.*} says.
 */
@NullMarked
package org.decisiontrail.spring;

import org.jspecify.annotations.NullMarked;
