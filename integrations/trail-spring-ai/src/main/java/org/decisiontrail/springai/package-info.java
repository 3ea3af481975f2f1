/** Records a Spring AI agent. Start at {@link org.decisiontrail.springai.TrailAdvisor}. */
@NullMarked
package org.decisiontrail.springai;

import org.jspecify.annotations.NullMarked;
