package diag

// Codes for Triton's cache.
const (
	TritonFolder      Code = "triton_folder"
	TritonMismatch    Code = "triton_mismatch"
	TritonNames       Code = "triton_names"
	TritonScratch     Code = "triton_scratch"
	TritonSpecialised Code = "triton_specialised"
)
