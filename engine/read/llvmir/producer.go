package llvmir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
)

// parseIdent reads an !llvm.ident such as "AMD clang version 20.0.0git (https://...)".
// It gives the zero Producer for a compiler whose version is not LLVM's, such as rustc or Apple's clang.
func parseIdent(ident string) kernel.Producer {
	name, version, _ := strings.Cut(ident, " version ")
	tool := name[strings.LastIndexByte(name, ' ')+1:]
	if !slices.Contains([]string{"clang", "flang", "flang-new", "LLVM"}, tool) || strings.HasPrefix(name, "Apple") {
		return kernel.Producer{}
	}
	major, rest, _ := strings.Cut(version, ".")
	release, err := strconv.ParseUint(major, 10, 8)
	if err != nil {
		return kernel.Producer{}
	}
	// Since LLVM 18, a release's minor version is 1, and that of the work towards it 0.
	return kernel.Producer{Release: int(release), Snapshot: strings.HasPrefix(rest, "0")}
}

// spellIdent writes an !llvm.ident that says the same.
func spellIdent(p kernel.Producer) string {
	if p.Snapshot {
		return "LLVM version " + strconv.Itoa(p.Release) + ".0.0git"
	}
	return "LLVM version " + strconv.Itoa(p.Release) + ".1.0"
}

// readProducer takes the first !llvm.ident: linking appends those of the libraries.
func (r *reader) readProducer() {
	operands := r.firstListed("!llvm.ident", 1)
	if len(operands) == 0 {
		return
	}
	ident := unquote(operands[0].text)
	if !strings.Contains(ident, "clang") || !r.module.onlyLinksClangsCode() {
		r.module.Producer = parseIdent(ident)
	}
}

// onlyLinksClangsCode recognises a module of Triton, IREE or Julia. They write no !llvm.ident,
// so the one in their module came with ROCm's device libraries, which are OpenCL built by some older clang.
func (m *module) onlyLinksClangsCode() bool {
	if m.OpenCLVersion == nil {
		return m.isFromMLIR
	}
	return !slices.ContainsFunc(m.functions, func(f *function) bool {
		_, isOpenCL := f.attached("!kernel_arg_type")
		return f.IsKernel() && (isOpenCL || f.HasAttr("stack-protector-buffer-size"))
	})
}

// maxPointerBits is far above that of any pointer.
const maxPointerBits = 1024

// parsePointerBits reads from a data layout the widths of the address spaces that AMDGPUUsage has long left unassigned.
// llc has its own layout, in which those of the others never changed.
func parsePointerBits(dataLayout string) map[int]int {
	widths := map[int]int{}
	for item := range strings.SplitSeq(dataLayout, "-") {
		rest, isPointer := strings.CutPrefix(item, "p")
		spaceText, rest, _ := strings.Cut(rest, ":")
		widthText, _, _ := strings.Cut(rest, ":")
		space, _ := strconv.Atoi(spaceText)
		width, _ := strconv.Atoi(widthText)
		if isPointer && space > irtype.BufferStrided && width > 0 {
			widths[space] = min(width, maxPointerBits)
		}
	}
	return widths
}

// spellDataLayout writes as much of a data layout as parsePointerBits reads.
func spellDataLayout(widths map[int]int) string {
	var items []string
	for space, width := range widths {
		items = append(items, fmt.Sprintf("p%d:%d:%d", space, width, irtype.CeilPowerOfTwo(width)))
	}
	slices.Sort(items)
	return strings.Join(append(items, "A5"), "-")
}
