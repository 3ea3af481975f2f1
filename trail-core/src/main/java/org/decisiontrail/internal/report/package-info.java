/** The report: one HTML file that holds a proof, and checks it in a browser. */
@NullMarked
package org.decisiontrail.internal.report;

import org.jspecify.annotations.NullMarked;
