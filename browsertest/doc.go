// Package browsertest drives Chromium against a real server, as a person would.
// Only tests import it. A test fails on any console error, which includes any
// breach of the content security policy.
package browsertest
