/** Records, reports and times for people. */
@NullMarked
package org.decisiontrail.cli.view;

import org.jspecify.annotations.NullMarked;
