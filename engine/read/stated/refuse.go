package stated

import "kernmap/engine/diag"

// RefuseV2 names code object v2, whose descriptor and metadata have other forms.
func RefuseV2() *diag.Diagnostic {
	return diag.Errorf(diag.CodeObjectV2, "this is code object v2, which LLVM 18 dropped; kernmap reads v3 to v6").
		Try("Build the kernel again with `-mcode-object-version=4` or later, or give its IR or source.")
}

// RefuseOS names a file for a runtime other than amdhsa.
func RefuseOS(os string) *diag.Diagnostic {
	return diag.Errorf(diag.NotAMDHSA, "this is compiled for the OS %s, and only code for amdhsa lists its kernels' arguments", os).
		Try("Give the kernel's IR, and choose the OS %s.", os)
}
