package diag

// Codes that several packages raise.
const (
	BadAlignment  Code = "bad_alignment"
	BadOption     Code = "bad_option"
	CannotPreload Code = "cannot_preload"
	CutShort      Code = "cut_short"
	Failed        Code = "failed" // an error that was no Diagnostic
	KernelNotRead Code = "kernel_not_read"
	NoKernel      Code = "no_kernel"
	NotAKernel    Code = "not_a_kernel"
	NotRewritten  Code = "not_rewritten"
	Syntax        Code = "syntax"
	TooLarge      Code = "too_large" // every refusal of input that is past a stated limit
	UnsizedType   Code = "unsized_type"
)
