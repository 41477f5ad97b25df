package course

import (
	"strings"

	"kernmap/engine/layout"
)

const setOne = `define amdgpu_kernel void @set_one(
    i32 %index,
    ptr %out,
    i16 %value) {
  %at = getelementptr i16, ptr %out, i32 %index
  store i16 %value, ptr %at
  ret void
}`

const setOneSource = `__global__ void set_one(
    int index,
    short *out,
    short value) {
  out[index] = value;
}`

func segmentLesson() *Lesson {
	scene := inferred(setOne, setOneSource)
	reordered := inferred(
		strings.Replace(setOne, "i32 %index,\n    ptr %out,", "ptr %out,\n    i32 %index,", 1),
		strings.Replace(setOneSource, "int index,\n    short *out,", "short *out,\n    int index,", 1))
	return &Lesson{
		Name: "segment", Title: "The segment and alignment", Summary: "How arguments reach the GPU, and why gaps open between them.",
		Parts: []Part{{
			Heading: "One block of bytes",
			Text: "A launch is carried out by the [runtime](runtime), a library on the host. It copies the arguments into one block of memory, " +
				"the [kernarg segment](kernarg-segment), and the kernel reads them from there. No names or types travel with them. " +
				"So both sides must agree on each argument’s [offset](offset), which is its distance in bytes from the start. Such an agreement is called an [ABI](abi).",
			Button: "Show the segment", Scene: scene,
		}, {
			Heading: "From C to the map",
			Text: "The offsets are chosen by the compiler, [LLVM](llvm). It first translates your code into a simpler language, its [IR](ir), which the editor shows beside the HIP. " +
				"There an `int` is `i32`, a `short` is `i16`, and any pointer is `ptr`. Only the list of arguments matters here. " +
				"The map draws their bytes from left to right, row by row, and `index` takes the first ${size index}.",
			Button: "Show index", Scene: scene.selecting("arg0"),
		}, {
			Heading: "Each argument is aligned",
			Text: "Arguments go in the order written, and each starts at the next multiple of a number called its [alignment](alignment). For ordinary numbers and pointers, that is their size. " +
				"`index` ends at ${end index} and a pointer aligns to ${align out}, so `out` starts at ${offset out}. The ${padding out} unused bytes between them are [padding](padding).",
			Button: "Step through it, from out", Scene: scene.steppingFrom("arg1"),
		}, {
			Heading: "The order is yours to choose",
			Text: "The compiler never reorders arguments, but you can. With the pointer first, they follow each other without a gap and end at ${explicit-end}. " +
				"The segment is then rounded up to whole [dwords](dword), units of four bytes, which makes ${size} bytes. Now change a type in the IR to `i8` or `double`, and watch the map follow.",
			Button: "Put out first", Scene: reordered.selecting("arg0"),
		}},
		Question: Question{
			Change: Change{Add: []string{"i32 %count", "double %scale"}},
			Ask:    "At which offset does `${name -1}` start?", Form: "Give a number of bytes. A double takes as many as a pointer.",
			Fact: "offset -1", Topic: layout.TopicArguments, Select: "-1",
			Hint: "Find where the last argument ends on the map. Then place the new ones in turn, each at the next multiple of its own size.",
			Why:  "`${name -2}` goes to ${offset -2} and takes ${size -2} bytes. `${name -1}` aligns to ${align -1}, which takes ${padding -1} bytes of padding. " + lastOffsetSum,
		},
	}
}

const lastOffsetSum = "So it starts at ${offset -2} + ${size -2} + ${padding -1} = ${offset -1}."

const drawSource = `struct Tile { char a; double b; short c; };

__global__ void draw(
    int id,
    Tile tile,
    Tile *out) {
  out[id] = tile;
}`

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
	scene := inferred(draw, drawSource)
	sorted := strings.Replace(draw, "i8, double, i16", "double, i16, i8", 1)
	sortedSource := strings.Replace(drawSource, "char a; double b; short c;", "double b; short c; char a;", 1)
	byRef := strings.NewReplacer(
		"%Tile %tile,\n", "ptr addrspace(4) byref(%Tile) %tile,\n",
		"  store %Tile %tile", "  %copy = load %Tile, ptr addrspace(4) %tile\n  store %Tile %copy").Replace(sorted)
	return &Lesson{
		Name: "structs", Title: "Structs by value", Summary: "A struct is copied whole, padding and all.",
		Parts: []Part{{
			Heading: "A struct brings its own padding",
			Text: "A struct is copied into the segment whole. IR lists only the types of its members, and `i8` is a `char`. The members are aligned just as arguments are, and its size is rounded up to a multiple of its alignment. " +
				"So `tile` takes ${size tile} bytes, and ${inner-padding tile} of them are padding. The count above the map leaves those out, as it is about the gaps between arguments.",
			Button: "Show tile and its members", Scene: scene.selecting("arg1"),
		}, {
			Heading: "It aligns like its strictest member",
			Text:    "`tile` begins with a single byte, yet it holds a `double`, so it aligns to ${align tile}. That leaves another ${padding tile} bytes unused after `id`.",
			Button:  "Show the padding before tile", Scene: scene.selecting("padding4"),
		}, {
			Heading: "Largest member first",
			Text: "Sorted by alignment, the same members fit in ${size tile} bytes, and `out` moves down to ${offset out}. " +
				"The ${inner-padding tile} bytes at the struct’s tail remain: the next argument may not use them. The host’s copy of the struct must change too.",
			Button: "Sort the members", Scene: inferred(sorted, sortedSource).selecting("arg1"),
		}, {
			Heading: "How clang spells it",
			Text: "clang, the part of LLVM that reads HIP, writes a struct argument as a pointer marked [byref](byref), short for “by reference”. `addrspace` only says which kind of memory it points to. No pointer is stored: the struct’s ${size tile} bytes still sit at ${offset tile}, " +
				"and the kernel gets their address.",
			Button: "Pass tile byref", Scene: inferred(byRef, sortedSource).selecting("arg1"),
		}},
		Question: Question{
			Change: Change{Add: []string{"{ i32, i8 } %pair", "i8 %last"}},
			Ask:    "At which offset does `${name -1}` start?", Form: "Give a number of bytes.",
			Hint: "A struct’s size is rounded up to a multiple of its alignment, and the next argument may not use the padding at its tail.",
			Fact: "offset -1", Topic: layout.TopicArguments, Select: "-1",
			Why: "`${name -2}` starts at ${offset -2} and takes ${size -2} bytes, ${inner-padding -2} of them padding at its tail. `${name -1}` needs no padding of its own. " + lastOffsetSum,
		},
	}
}
