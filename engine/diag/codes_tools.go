package diag

// Codes for the pasted output of tools.
const (
	LastLaunch     Code = "last_launch"
	LogMismatch    Code = "log_mismatch"
	NameCut        Code = "name_cut"
	NotADescriptor Code = "not_a_descriptor"
	PatternUnread  Code = "pattern_unread"
	StartsInside   Code = "starts_inside"
)
