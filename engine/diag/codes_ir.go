package diag

// Codes for IR, and for what is predicted from it.
const (
	BadAttribute         Code = "bad_attribute"
	InvalidKernel        Code = "invalid_kernel"
	Miscompile           Code = "miscompile"
	MissingMetadata      Code = "missing_metadata"
	OldModuleFlag        Code = "old_module_flag"
	OtherTarget          Code = "other_target"
	PartialBody          Code = "partial_body"
	RecursiveType        Code = "recursive_type"
	ShortSegment         Code = "short_segment"
	SkippedKernel        Code = "skipped_kernel"
	UndefinedType        Code = "undefined_type"
	UnknownAttribute     Code = "unknown_attribute"
	UnknownType          Code = "unknown_type"
	UnmodelledConvention Code = "unmodelled_convention"
	WillNotCompile       Code = "will_not_compile"
)
