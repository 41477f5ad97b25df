package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const header = `target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
`

// shape sizes a generated module.
type shape struct {
	kernels, arguments, steps, depth int
}

var (
	smallKernel = shape{kernels: 1, arguments: 4, steps: 1}
	// largeKernel has about 250 KB, nearly all of it in one body, as a Triton dump does.
	largeKernel = shape{kernels: 1, arguments: 16, steps: 850}
)

func (s shape) write(text io.Writer) {
	fmt.Fprint(text, header)
	for level := range s.depth {
		callee := fmt.Sprintf("@level%d", level+1)
		if level == s.depth-1 {
			callee = "@llvm.amdgcn.workitem.id.y"
		}
		fmt.Fprintf(text, "define internal i32 @level%d() {\n  %%id = call i32 %s()\n  ret i32 %%id\n}\n", level, callee)
	}
	for k := range s.kernels {
		s.kernel(text, k)
	}
}

func (s shape) kernel(text io.Writer, number int) {
	types := [...]string{"i8", "i64", "i16", "<3 x float>", "ptr addrspace(1)", "i32"}
	fmt.Fprintf(text, "define amdgpu_kernel void @kernel%d(ptr addrspace(1) inreg %%data, float inreg %%sum0", number)
	for a := range s.arguments - 2 {
		fmt.Fprintf(text, ", %s %%argument%d", types[a%len(types)], a)
	}
	source := "@llvm.amdgcn.workitem.id.x"
	if s.depth > 0 {
		source = "@level0"
	}
	fmt.Fprintf(text, ") {\n  %%id = call i32 %s()\n", source)
	for step := range s.steps {
		fmt.Fprintf(text, `  %%index%[1]d = add nuw nsw i32 %%id, %[3]d
  %%address%[1]d = getelementptr inbounds float, ptr addrspace(1) %%data, i32 %%index%[1]d
  %%value%[1]d = load float, ptr addrspace(1) %%address%[1]d, align 4
  %%scaled%[1]d = fmul contract float %%value%[1]d, %%sum0
  %%sum%[2]d = fadd contract float %%sum%[1]d, %%scaled%[1]d
`, step, step+1, 64*step)
	}
	fmt.Fprintf(text, "  store float %%sum%d, ptr addrspace(1) %%data, align 4\n  ret void\n}\n", s.steps)
}

// generate writes a module into the scratch folder, and gives its path.
func (b *bench) generate(s shape) (string, error) {
	path := filepath.Join(b.scratch, fmt.Sprintf("%d-%d-%d-%d.ll", s.kernels, s.arguments, s.steps, s.depth))
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	// Streamed, because Linux counts this process's peak memory into that of each program it starts.
	buffer := bufio.NewWriter(file)
	s.write(buffer)
	return path, errors.Join(buffer.Flush(), file.Close())
}
