package reads_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/pass/reads"
	"kernmap/internal/toolchain"
)

const declarations = `declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
declare ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.umin.i32(i32, i32)
`

var (
	functionText = regexp.MustCompile(`(?ms)^define [^@]*@(\w+)\(.*?^\}`)
	rangeNode    = regexp.MustCompile(`(?m)^(!\d+) = !\{i\d+ (-?\d+), i\d+ (-?\d+)\}$`)
	rangeOfLoad  = regexp.MustCompile(`%v = load .*!range (!\d+)`)
	storedValue  = regexp.MustCompile(`store .* (\S+), ptr addrspace\(1\) %out`)
)

// optimised runs the pass, and gives each function's text with its metadata's ranges.
func optimised(t *testing.T, module string, release, codeObject int) (functions, ranges map[string]string) {
	t.Helper()
	output := string(toolchain.Run(t, []byte(declarations+module), toolchain.Versioned("opt", release), "-S", "-disable-verify",
		"-mtriple=amdgcn-amd-amdhsa", fmt.Sprint("--amdhsa-code-object-version=", codeObject), "-passes=amdgpu-lower-kernel-attributes"))
	functions, ranges = map[string]string{}, map[string]string{}
	for _, match := range functionText.FindAllStringSubmatch(output, -1) {
		functions[match[1]] = match[0]
	}
	for _, node := range rangeNode.FindAllStringSubmatch(output, -1) {
		ranges[node[1]] = "[" + node[2] + ", " + node[3] + ")"
	}
	return functions, ranges
}

func everyLoad() []load {
	var loads []load
	for _, attributes := range []string{
		"", required(8, 600, 2), required(64, 1, 1), `"uniform-work-group-size"="true"`, `"uniform-work-group-size"="false"`,
		required(4, 4, 1), `"uniform-work-group-size"`, `"amdgpu-max-num-workgroups"="16,4294967295,1"`,
	} {
		for _, offset := range []int{0, 2, 4, 6, 8, 12, 13, 14, 16, 18, 20, 22, 40, 64} {
			for _, typ := range []string{"i1", "i2", "i3", "i8", "i9", "i16", "i32", "half", "float", "<2 x i8>", "volatile i16", "volatile i32"} {
				for _, dispatch := range []bool{false, true} {
					l := load{kernel: len(loads)%3 == 0, dispatch: dispatch, attributes: attributes, typ: typ, offset: offset}
					if loads = append(loads, l); typ == "i16" || typ == "i32" {
						l.suffix = fmt.Sprintf(", !range !{%[1]s 1, %[1]s 9}", typ)
						loads = append(loads, l)
					}
				}
			}
		}
	}
	return loads
}

func TestFactsMatchOpt(t *testing.T) {
	loads, module := everyLoad(), &strings.Builder{}
	for i, l := range loads {
		module.WriteString(l.text("f" + strconv.Itoa(i)))
	}
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		for _, codeObject := range []int{4, 5} {
			functions, ranges := optimised(t, module.String(), release, codeObject)
			predicted := views(t, module.String(), engine.Options{LLVM: release, CodeObject: codeObject})
			for i, l := range loads {
				if release == 24 && strings.Contains(l.attributes, "false") {
					continue // this judge reads bitcode, from which LLVM drops the attribute
				}
				name := "f" + strconv.Itoa(i)
				want := storedValue.FindStringSubmatch(functions[name])[1]
				if match := rangeOfLoad.FindStringSubmatch(functions[name]); want == "%v" && match != nil {
					want = strings.Replace(ranges[match[1]], "-4)", "4)", 1) // an i3 prints 4 as -4
				} else if want == "0xH0000" || want == "0.000000e+00" || want == "zeroinitializer" {
					want = "0"
				}
				read, got := predicted[name].Reads[0], "%v"
				if read.Fact.Status == reads.Applies || read.Fact.Status == reads.Written {
					got = read.Fact.Value
				} else if l.suffix != "" {
					got = "[1, 9)"
				}
				wrongType := len(read.Flags) > 0 && read.Flags[len(read.Flags)-1].Code == reads.WrongTypeFold
				if wrongType && want == "%v" || !wrongType && got != want {
					t.Fatalf("v%d %+v: got %+v, and opt gives %s", codeObject, l, read, want)
				}
			}
		}
	})
}

// Each kernel holds a load that the pass alone does not reach.
func TestUnreachedLoadsAreNotPromised(t *testing.T) {
	const at, loadIt = "  %at = getelementptr i8, ptr addrspace(4) %base, i64 12\n", "  %v = load i16, ptr addrspace(4) %at\n"
	const store = "  store i16 %v, ptr addrspace(1) %out\n"
	again := strings.NewReplacer("%v", "%w", "%at", "%again")
	for _, body := range []string{
		strings.NewReplacer("%at", "%on", "12", "4").Replace(at) + strings.NewReplacer("%base", "%on", "12", "8").Replace(at) + loadIt + store,
		at + loadIt + store + "  %w = load i16, ptr addrspace(4) %at\n",
		again.Replace(at+loadIt) + at + loadIt + store,
	} {
		module := "define amdgpu_kernel void @f(ptr addrspace(1) %out) " + required(64, 1, 1) +
			" {\n  %base = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n" + body + "  ret void\n}\n"
		toolchain.EachRelease(t, func(t *testing.T, release int) {
			if functions, _ := optimised(t, module, release, 5); !strings.Contains(functions["f"], "store i16 %v") {
				t.Errorf("opt folds the load after all:\n%s", functions["f"])
			}
			for _, read := range views(t, module, engine.Options{LLVM: release})["f"].Reads {
				if read.Fact.Status != reads.Maybe || read.Fact.Value != "64" {
					t.Errorf("%+v for\n%s", read.Fact, module)
				}
			}
		})
	}
}

func TestFoldsOfUsersMatchOpt(t *testing.T) {
	const start = `define amdgpu_kernel void @f(ptr addrspace(1) %out) "uniform-work-group-size"="true" {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
`
	const gridAndSize = `  %grid.at = getelementptr i8, ptr addrspace(4) %packet, i64 12
  %grid = load i32, ptr addrspace(4) %grid.at
  %size.at = getelementptr i8, ptr addrspace(4) SIZE
  %narrow = load i16, ptr addrspace(4) %size.at
  %size = zext i16 %narrow to i32
`
	for _, test := range []struct {
		codeObject int
		typ, body  string
	}{
		{5, "i1", "  %count = load i32, ptr addrspace(4) %hidden\n  %v = icmp ult i32 %id, %count\n"},
		{5, "i32", strings.Replace(gridAndSize, "SIZE", "%hidden, i64 12", 1) + "  %v = udiv i32 %grid, %size\n"},
		{4, "i32", strings.Replace(gridAndSize, "SIZE", "%packet, i64 4", 1) +
			"  %done = mul i32 %id, %size\n  %left = sub i32 %grid, %done\n  %v = call i32 @llvm.umin.i32(i32 %left, i32 %size)\n"},
	} {
		module := start + test.body + "  store " + test.typ + " %v, ptr addrspace(1) %out\n  ret void\n}\n"
		toolchain.EachRelease(t, func(t *testing.T, release int) {
			functions, _ := optimised(t, module, release, test.codeObject)
			folded := storedValue.FindStringSubmatch(functions["f"])[1] != "%v"
			if folds := views(t, module, engine.Options{LLVM: release, CodeObject: test.codeObject})["f"].Reads[0].Folds; folded != (len(folds) > 0) {
				t.Errorf("got %q, and opt gives\n%s", folds, functions["f"])
			}
		})
	}
}

var scalarLoad = regexp.MustCompile(`s_load_\w+ s\d+, (s\[\d+:\d+\]), (0x\w+)`)

func TestSourcesMatchLLC(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		for _, l := range []load{
			{kernel: true, offset: 4}, {kernel: true, offset: 40}, {kernel: true, dispatch: true, offset: 16}, {offset: 8}, {dispatch: true, offset: 12},
		} {
			l.typ = "i32"
			text := strings.NewReplacer("%out)", "inreg %out)", "align 1", "align 4").Replace(l.text("f"))
			assembly := string(toolchain.Run(t, []byte(declarations+text), toolchain.Versioned("llc", release), "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942"))
			// The entry block for old firmware has loads of its own.
			if _, body, found := strings.Cut(assembly, "s_branch"); found {
				assembly = body
			}
			read, match := views(t, text, engine.Options{LLVM: release})["f"].Reads[0], scalarLoad.FindStringSubmatch(assembly)
			switch {
			case match != nil && (read.From != layout.FromMemory || read.Source != match[1]+" + "+match[2]),
				match == nil && (read.From != layout.FromRegister || !strings.Contains(assembly, ", "+read.Source+"\n")):
				t.Errorf("%+v: got %s, and llc gives\n%.700s", l, read.Source, assembly)
			}
		}
	})
}
