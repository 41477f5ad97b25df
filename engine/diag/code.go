package diag

// Code is a message's stable identity in snake_case, for programs and tests.
// The codes_ files list them by who raises them.
type Code string
