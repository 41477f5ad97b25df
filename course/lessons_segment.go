package course

import (
	"strings"

	"kernmap/engine/layout"
)

const fill = `define amdgpu_kernel void @fill(
    i32 %index,
    ptr %out,
    i16 %value) {
  %at = getelementptr i16, ptr %out, i32 %index
  store i16 %value, ptr %at
  ret void
}`

func segmentLesson() *Lesson {
	scene := inferred(fill)
	reordered := inferred(strings.Replace(fill, "i32 %index,\n    ptr %out,", "ptr %out,\n    i32 %index,", 1))
	return &Lesson{
		Name: "segment", Title: "The segment and alignment", Summary: "How arguments reach the GPU, and why gaps open between them.",
		Parts: []Part{{
			Heading: "One block of bytes",
			Text: "A kernel is a function that runs on the GPU. To call it, the CPU copies the arguments into one block of memory, " +
				"the [kernarg segment](kernarg-segment), and the kernel reads them from there. No names or types travel with them, so both sides must agree on every offset.",
			Button: "Show the segment", Scene: scene,
		}, {
			Heading: "Reading the map",
			Text: "The editor holds a kernel in LLVM IR, where `i16` and `i32` are integers of that many bits and `ptr` is a pointer. Only the list of arguments matters here. " +
				"The map draws their bytes from left to right, row by row: `index` takes the first ${size index}.",
			Button: "Show the first argument", Scene: scene.selecting("arg0"),
		}, {
			Heading: "Each argument is aligned",
			Text: "Arguments go in the order written, each at the next multiple of its [alignment](alignment). For ordinary numbers and pointers that is their size. " +
				"`index` ends at ${end index} and a `ptr` aligns to ${align out}, so `out` starts at ${offset out}. The ${padding out} bytes between them are [padding](padding).",
			Button: "Step through it", Scene: scene.steppingFrom("arg1"),
		}, {
			Heading: "The order is yours to choose",
			Text: "The compiler never reorders arguments, but you can. With the pointer first, they follow each other without a gap and end at ${explicit-end}. " +
				"The size is rounded up to whole [dwords](dword), which makes ${size} bytes. Now change a type in the editor to `i8` or `double`, and watch the map follow.",
			Button: "Put the pointer first", Scene: reordered.selecting("arg0"),
		}},
		Question: Question{
			Change: Change{Add: []string{"i32 %count", "double %scale"}},
			Ask:    "At which offset does `${name -1}` start?", Hint: "A number of bytes. A double takes as many as a pointer.",
			Fact: "offset -1", Topic: layout.TopicArguments, Select: "-1",
			Why: "`${name -2}` goes to ${offset -2}. ${why-here -1}",
		},
	}
}

const draw = `%Tile = type { i8, double, i16 }

define amdgpu_kernel void @draw(
    i32 %id,
    %Tile %tile,
    ptr %out) {
  %at = getelementptr %Tile, ptr %out, i32 %id
  store %Tile %tile, ptr %at
  ret void
}`

func structsLesson() *Lesson {
	scene := inferred(draw)
	sorted := strings.Replace(draw, "i8, double, i16", "double, i16, i8", 1)
	byRef := strings.NewReplacer(
		"%Tile %tile,\n", "ptr addrspace(4) byref(%Tile) %tile,\n",
		"  store %Tile %tile", "  %copy = load %Tile, ptr addrspace(4) %tile\n  store %Tile %copy").Replace(sorted)
	return &Lesson{
		Name: "structs", Title: "Structs by value", Summary: "A struct is copied whole, padding and all.",
		Parts: []Part{{
			Heading: "A struct brings its own padding",
			Text: "A struct is copied into the segment whole. Its members are aligned just as arguments are, and its size is rounded up to a multiple of its alignment. " +
				"So `tile` takes ${size tile} bytes, and ${inner-padding tile} of them are padding. The count above the map leaves those out, as it is about the gaps between arguments.",
			Button: "Show the members", Scene: scene.selecting("arg1"),
		}, {
			Heading: "It aligns like its strictest member",
			Text:    "`tile` begins with a single byte, yet it holds a `double`, so it aligns to ${align tile}. That leaves another ${padding tile} bytes unused after `id`.",
			Button:  "Show the gap", Scene: scene.selecting("padding4"),
		}, {
			Heading: "Largest member first",
			Text: "Sorted by alignment, the same members fit in ${size tile} bytes, and `out` moves down to ${offset out}. " +
				"The ${inner-padding tile} bytes at the struct’s tail remain: the next argument may not use them. The host’s copy of the struct must change too.",
			Button: "Sort the members", Scene: inferred(sorted).selecting("arg1"),
		}, {
			Heading: "How clang spells it",
			Text: "clang writes a struct argument as a pointer marked [byref](byref). No pointer is stored: the struct’s ${size tile} bytes still sit at ${offset tile}, " +
				"and the kernel gets their address.",
			Button: "Pass it byref", Scene: inferred(byRef).selecting("arg1"),
		}},
		Question: Question{
			Change: Change{Add: []string{"{ i32, i8 } %pair", "i8 %last"}},
			Ask:    "At which offset does `${name -1}` start?", Hint: "A number of bytes.",
			Fact: "offset -1", Topic: layout.TopicArguments, Select: "-1",
			Why: "`${name -2}` starts at ${offset -2} and takes ${size -2} bytes, ${inner-padding -2} of them padding at its tail. ${why-here -1}",
		},
	}
}
