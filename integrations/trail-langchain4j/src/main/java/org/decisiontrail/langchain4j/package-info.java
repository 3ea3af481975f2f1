/** Records a LangChain4j agent. Start at {@link org.decisiontrail.langchain4j.TrailAiServices}. */
@NullMarked
package org.decisiontrail.langchain4j;

import org.jspecify.annotations.NullMarked;
