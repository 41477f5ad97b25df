package diag

// Codes for HIP and OpenCL source.
const (
	AddressSpace    Code = "address_space"
	BadCommands     Code = "bad_commands"
	BadConstant     Code = "bad_constant"
	ErrorDirective  Code = "error_directive"
	NeedsDefinition Code = "needs_definition"
	NeedsTemplate   Code = "needs_template"
	OpenComment     Code = "open_comment"
	Unsupported     Code = "unsupported"
)
