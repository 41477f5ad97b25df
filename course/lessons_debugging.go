package course

import (
	_ "embed"
	"strings"

	"kernmap/engine/layout"
)

// putAssembly is what llc makes of examples/put.ll.
//
//go:embed examples/put.s
var putAssembly string

const putSource = `__global__ void put(
    int index,
    int *out,
    int value) {
  out[index] =
      value * blockDim.x;
}`

func loadsLesson() *Lesson {
	scene := Scene{Text: strings.TrimSpace(putAssembly), Source: putSource}
	return &Lesson{
		Name: "loads", Title: "Reading the loads in a disassembly", Summary: "How to tell which argument an instruction reads.", Bench: CodeBench,
		Parts: []Part{{
			Heading: "What the GPU really runs",
			Text: "When a kernel misbehaves, you may have to read its [disassembly](disassembly): the compiled instructions, one to a line. " +
				"Each line has an operation, and then usually the register that gets the result, and then the inputs. Operations that begin with `s_` work on SGPRs, and those with `v_` on VGPRs. " +
				"The instructions name no arguments. The notes beside them are kernmap’s, and you can learn to work them out yourself.",
			Button: "Show the instructions", Scene: scene,
		}, {
			Heading: "A load names an offset",
			Text: "`s_load_dword` is a [scalar load](scalar-load): it copies one dword from memory to an SGPR. It names that SGPR, then the pair that holds an address, and then an offset in hexadecimal. " +
				"`${register kernarg_segment_ptr}` is the kernarg pointer, and `${load-hex value}` is ${load-start value}. On the map, that is `value`, so this load puts `value` in `${loaded-into value}`.",
			Button: "Show the load of value", Scene: scene.selecting("arg2"),
		}, {
			Heading: "One load can fetch several dwords",
			Text: "`s_load_dwordx2` copies two dwords in a row to two registers in a row, and `s_load_dwordx4` copies four. " +
				"The pointer `out` has ${size out} bytes, so the load at `${load-hex out}` fills the pair `${loaded-into out}`. " +
				"Loads take time, and `s_waitcnt` waits until they have all arrived.",
			Button: "Show the load of out", Scene: scene.selecting("arg1"),
		}, {
			Heading: "A load past your arguments",
			Text: "One load reads at `${load-hex group_size_x}`, which is ${load-start group_size_x}, although the explicit arguments end at ${explicit-end}. That is no bug. " +
				"The hidden block starts at ${hidden-base}, and ${load-start group_size_x} − ${hidden-base} = ${distance group_size_x} is the place of `group_size_x`, which the source calls `blockDim.x`. " +
				"It has only ${size group_size_x} bytes, so `s_and_b32` later clears the other half of the dword.",
			Button: "Show the load of group_size_x", Scene: scene.selecting("group_size_x"),
		}},
		Question: Question{
			Change: Change{Rewrite: Rewrite{
				Find: `s_waitcnt\b`, With: "s_load_dwordx4 s[8:11], s[0:1], 0x8\n\ts_waitcnt", Needs: "an s_waitcnt",
				Words: "Suppose you add `s_load_dwordx4 s[8:11], s[0:1], 0x8` after the other loads. ",
			}},
			Ask: "Into which register does it copy `value`?", Form: "Name a register, such as s3.",
			Fact: "loaded-into value", Topic: layout.TopicRegisters, Select: "value", AsksForRegister: true,
			Hint: "The load’s first register gets the dword at the load’s offset, and each further register gets the next dword. Find `value` on the map, and count the dwords up to it.",
			Why: "The load starts at offset ${load-start value} and `value` is at ${offset value}, so it is (${offset value} − ${load-start value}) ÷ ${dword-size} = ${load-step value} dwords in. " +
				"The first dword goes to SGPR ${load-first value}, and ${load-first value} + ${load-step value} makes `${loaded-into value}`.",
		},
	}
}

const scaleAndStruct = `// The launcher fills this in, and hands over its bytes.
struct Args {
  float *data;
  size_t n;
  float factor;
};

__global__ void scale(float *data, int n, float factor) {
  if (threadIdx.x < n)
    data[threadIdx.x] *= factor;
}`

func bugLesson() *Lesson {
	scene := Scene{Text: scaleAndStruct}
	mended := Scene{Text: strings.Replace(scaleAndStruct, "size_t n;", "int n;", 1)}
	return &Lesson{
		Name: "bug", Title: "Finding a real bug", Summary: "A launcher’s struct and its kernel disagree, and no compiler says so.", Bench: LauncherBench,
		Parts: []Part{{
			Heading: "Every result is zero",
			Text: "With `<<<` and `>>>`, the compiler checks your arguments. But many programs open a compiled kernel only while they run. " +
				"Their [launcher](launcher) packs the arguments in a struct, and hands its bytes to `hipModuleLaunchKernel`, where nothing checks them. " +
				"This program asks `scale` to double an array. It gets no error, and every element comes back as zero.",
			Button: "Show the struct and the kernel", Scene: scene,
		}, {
			Heading: "Start from the symptom",
			Text: "A result of zero suggests that `factor` is zero. So compare the two maps. The launcher writes `factor` at offset ${launcher offset factor}, " +
				"but the kernel reads it from ${offset factor}. The kernel never sees the number that was meant for it.",
			Button: "Show factor on both maps", Scene: scene.selecting("arg2"),
		}, {
			Heading: "Go back to the first difference",
			Text: "The cause of a shift lies before it. `n` is a `size_t` of ${launcher size n} bytes in the struct, and an `int` of ${size n} in the kernel. " +
				"Numbers are little-endian, so the kernel’s `n` gets the low half and is right by luck. Its `factor` gets the high half, which is all zeros for any small count.",
			Button: "Show n on both maps", Scene: scene.selecting("arg1"),
		}, {
			Heading: "Mend it, and keep it mended",
			Text: "With an `int` in the struct, both sides have `factor` at ${offset factor}. " +
				"To check a launcher of your own, open its kernel in Explore and choose the Host struct tab. It compares your struct with the kernel, or writes a right one for you.",
			Button: "Make n an int", Scene: mended.selecting("arg1"),
		}},
		Question: Question{
			Change: Change{Rewrite: Rewrite{
				Find: `(struct\s+\w+\s*\{)`, With: "$1\n  bool verbose;", Needs: "a struct",
				Words: "Suppose someone adds `bool verbose;` at the top of the struct, and forgets the kernel. ",
			}},
			Ask: "At which offset does the launcher then write `factor`?", Form: "Give a number of bytes.",
			Fact: "launcher offset factor", Topic: layout.TopicArguments, Select: "factor",
			Hint: "A `bool` takes one byte, but the pointer after it must still be aligned. Place the members one by one.",
			Why: "Padding follows `verbose`, so `data` moves to ${launcher offset data}. Then `n` starts at ${launcher offset n} and takes ${launcher size n} bytes, " +
				"and `factor` needs ${launcher padding factor} of padding: ${launcher offset n} + ${launcher size n} + ${launcher padding factor} = ${launcher offset factor}. " +
				"The kernel still reads it from ${offset factor}. Worse, it takes `verbose` and the padding for its pointer.",
		},
	}
}
