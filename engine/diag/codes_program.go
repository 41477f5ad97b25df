package diag

// Codes for the command line, the server and links.
const (
	CannotListen   Code = "cannot_listen"
	ComparisonLink Code = "comparison_link"
	Compiler       Code = "compiler"
	CompilerFailed Code = "compiler_failed"
	LeftOut        Code = "left_out"
	LongLink       Code = "long_link"
	NoBrowser      Code = "no_browser"
	NoClang        Code = "no_clang"
	NoFolder       Code = "no_folder"
	NoLLC          Code = "no_llc"
	NoLink         Code = "no_link"
	NoTranslator   Code = "no_translator"
	NotSource      Code = "not_source"
	OneOfSeveral   Code = "one_of_several"
	PortTaken      Code = "port_taken"
	Waiting        Code = "waiting"
)
