package diag

// Code is a message's stable identity in snake_case, for programs and tests.
type Code string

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

// Codes for opening an input and settling its options.
const (
	AttributeContradicted Code = "attribute_contradicted"
	BadCodeObject         Code = "bad_code_object"
	Clustered             Code = "clustered"
	ClustersAssumed       Code = "clusters_assumed"
	DataLayout            Code = "data_layout"
	DefinedAgain          Code = "defined_again"
	Empty                 Code = "empty"
	Estimated             Code = "estimated"
	FlagApplied           Code = "flag_applied"
	FlagNotApplied        Code = "flag_not_applied"
	GPUIgnored            Code = "gpu_ignored"
	GPUReplaced           Code = "gpu_replaced"
	HeadersFound          Code = "headers_found"
	NoCommand             Code = "no_command"
	NoMetadata            Code = "no_metadata"
	NoSuchGPU             Code = "no_such_gpu"
	NoSuchKernel          Code = "no_such_kernel"
	NotCallable           Code = "not_callable"
	NotIR                 Code = "not_ir"
	NotText               Code = "not_text"
	OptionFixed           Code = "option_fixed"
	OptionIgnored         Code = "option_ignored"
	RunLine               Code = "run_line"
	SeveralGPUs           Code = "several_gpus"
	StructChosen          Code = "struct_chosen"
)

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

// Codes for assembly and code objects.
const (
	AMDKernelCodeT          Code = "amd_kernel_code_t"
	AmbiguousSymbol         Code = "ambiguous_symbol"
	Archive                 Code = "archive"
	ArgumentsOverlap        Code = "arguments_overlap"
	BadDescriptor           Code = "bad_descriptor"
	BadMetadata             Code = "bad_metadata"
	BadWorkItemID           Code = "bad_workitem_id"
	Bitcode                 Code = "bitcode"
	CodeObjectV2            Code = "code_object_v2"
	ConditionalKernel       Code = "conditional_kernel"
	Damaged                 Code = "damaged"
	DescriptorSizeZero      Code = "descriptor_size_zero"
	HiddenBeforeExplicit    Code = "hidden_before_explicit"
	HiddenMisaligned        Code = "hidden_misaligned"
	HiddenOfOtherVersion    Code = "hidden_of_other_version"
	HiddenOffSlot           Code = "hidden_off_slot"
	MissingInclude          Code = "missing_include"
	NewerCodeObject         Code = "newer_code_object"
	NoGPUCode               Code = "no_gpu_code"
	NoKernargPointer        Code = "no_kernarg_pointer"
	NoSections              Code = "no_sections"
	NotAMDGPU               Code = "not_amdgpu"
	NotAMDHSA               Code = "not_amdhsa"
	NotObject               Code = "not_object"
	PastSegment             Code = "past_segment"
	PointerMisaligned       Code = "pointer_misaligned"
	PointerSize             Code = "pointer_size"
	PreloadPastSegment      Code = "preload_past_segment"
	SPIRV                   Code = "spirv"
	ScratchSGPRsUnsupported Code = "scratch_sgprs_unsupported"
	SizesDisagree           Code = "sizes_disagree"
	StrayDirective          Code = "stray_directive"
	TargetsDisagree         Code = "targets_disagree"
	TooManyUserSGPRs        Code = "too_many_user_sgprs"
	UndecidedMetadata       Code = "undecided_metadata"
	UnknownDirective        Code = "unknown_directive"
	UnknownVersion          Code = "unknown_version"
	Unreadable              Code = "unreadable"
	UnusedMacro             Code = "unused_macro"
	UserSGPRCountLow        Code = "user_sgpr_count_low"
	UserSGPRCountWrapped    Code = "user_sgpr_count_wrapped"
	WindowsProgram          Code = "windows_program"
)

// Codes for the pasted output of tools.
const (
	LastLaunch     Code = "last_launch"
	LogMismatch    Code = "log_mismatch"
	NameCut        Code = "name_cut"
	NotADescriptor Code = "not_a_descriptor"
	PatternUnread  Code = "pattern_unread"
	StartsInside   Code = "starts_inside"
)

// Codes for Triton's cache.
const (
	TritonFolder      Code = "triton_folder"
	TritonMismatch    Code = "triton_mismatch"
	TritonNames       Code = "triton_names"
	TritonScratch     Code = "triton_scratch"
	TritonSpecialised Code = "triton_specialised"
)

// Codes for questions about a layout.
const (
	AlignmentsAssumed Code = "alignments_assumed"
	AlsoAName         Code = "also_a_name"
	AmbiguousName     Code = "ambiguous_name"
	BadDump           Code = "bad_dump"
	BadLaunch         Code = "bad_launch"
	BadQuery          Code = "bad_query"
	BadValue          Code = "bad_value"
	BaseAssumed       Code = "base_assumed"
	CannotReorder     Code = "cannot_reorder"
	CommentsDropped   Code = "comments_dropped"
	DefaultArgument   Code = "default_argument"
	DumpCut           Code = "dump_cut"
	DumpLineSkipped   Code = "dump_line_skipped"
	DumpOrder         Code = "dump_order"
	DumpStart         Code = "dump_start"
	DwordOffset       Code = "dword_offset"
	FixedOffsets      Code = "fixed_offsets"
	ImpossibleLaunch  Code = "impossible_launch"
	LaunchAPIAssumed  Code = "launch_api_assumed"
	LaunchAssumption  Code = "launch_assumption"
	LaunchClamped     Code = "launch_clamped"
	LaunchGroup       Code = "launch_group"
	LaunchNotStored   Code = "launch_not_stored"
	LaunchPartial     Code = "launch_partial"
	LongBuffer        Code = "long_buffer"
	Marked            Code = "marked"
	NoArguments       Code = "no_arguments"
	NoQuestion        Code = "no_question"
	NoSuchArgument    Code = "no_such_argument"
	NoSuchField       Code = "no_such_field"
	NotKernargBase    Code = "not_kernarg_base"
	ParametersNamed   Code = "parameters_named"
	PastTheEnd        Code = "past_the_end"
	PreloadingLost    Code = "preloading_lost"
	RegistersInDoubt  Code = "registers_in_doubt"
	SameSegment       Code = "same_segment"
	ShortBuffer       Code = "short_buffer"
)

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
