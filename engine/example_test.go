package engine_test

import (
	"fmt"
	"log"

	"kernmap/engine"
)

func ExampleExplain() {
	const kernel = `define amdgpu_kernel void @scale(i8 inreg %mode, ptr addrspace(1) inreg %out) "amdgpu-no-implicitarg-ptr" { ret void }`
	report, err := engine.Explain([]byte(kernel), engine.Options{CPU: "gfx942"})
	if err != nil {
		log.Fatal(err)
	}
	for _, field := range report.Kernels[0].Fields {
		fmt.Println(field.Offset, field.Label, field.Location)
	}
	// Output:
	// 0 mode s8[7:0]
	// 1 padding s8[31:8], s9
	// 8 out s[10:11]
}
