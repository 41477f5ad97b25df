package diag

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
