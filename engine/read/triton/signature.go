// Package triton reads what the other files in a folder of Triton's cache say of a kernel. The kernel's own
// IR and code number its arguments, and have some that the author never wrote.
package triton

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/layout"
)

// ScratchNames lists the pointers that Triton appends, in order: the first since 3.3, and the second since 3.5. See amendFuncOp.
var ScratchNames = [...]string{"global_scratch", "profile_scratch"}

// Signature is what is known of a kernel's arguments.
type Signature struct {
	Kernel string
	// GPU is empty where no file names one.
	GPU string
	// Arguments are those of the .ttir, where a tuple or a tensor descriptor is several.
	Arguments []Argument
	// Scratch is how many of ScratchNames follow them.
	Scratch int
	// Constexpr and Specialised list the parameters that take no bytes: by their annotation, or by their value in this variant.
	Constexpr, Specialised []string
}

// Argument has MLIR's type, without the dialect: "i32", "ptr<f16>". What is not known is empty.
type Argument struct{ Name, Type string }

// All lists the arguments as the kernel has them, with the scratch pointers.
func (s *Signature) All() []Argument {
	all := slices.Clone(s.Arguments)
	for _, name := range ScratchNames[:s.Scratch] {
		all = append(all, Argument{name, "ptr"})
	}
	return all
}

// IsGenerated reports whether All()[i] is no parameter of its own: a scratch pointer, or a part of a tuple or descriptor.
func (s *Signature) IsGenerated(i int) bool {
	if i >= len(s.Arguments) {
		return true
	}
	a := s.Arguments[i]
	hasNextPart := i+1 < len(s.Arguments) && a.Name != "" && s.Arguments[i+1].parameter() == a.Name
	return a.parameter() != a.Name || hasNextPart
}

// parameter is the name in Python of what the argument is, or is a part of.
func (a Argument) parameter() string {
	if end := strings.IndexAny(a.Name, ".#"); end >= 0 {
		return a.Name[:end]
	}
	return a.Name
}

// Content gives the class and size of the type, or zeros for one such as a descriptor's, which depends on the GPU.
func (a Argument) Content() (class layout.Class, size int) {
	if a.Type == "ptr" || strings.HasPrefix(a.Type, "ptr<") {
		return layout.Pointer, 8
	}
	switch a.Type {
	case "i1":
		return layout.Bool, 1
	case "bf16":
		return layout.BFloat, 2
	case "i8", "i16", "i32", "i64":
		class = layout.Integer
	case "f16", "f32", "f64":
		class = layout.Float
	default:
		return "", 0
	}
	bits, _ := strconv.Atoi(a.Type[1:])
	return class, bits / 8
}

// Check says how the signature departs from a kernel's explicit fields, which are in the order that Triton gave them.
func (s *Signature) Check(fields []*layout.Field) error {
	all := s.All()
	if len(all) != len(fields) {
		return fmt.Errorf("it makes for %d arguments, and the kernel has %d", len(all), len(fields))
	}
	for i, a := range all {
		if !a.fits(fields[i]) {
			return fmt.Errorf("it has %s for argument %d, which the kernel has not", a.Type, i)
		}
	}
	return nil
}

func (a Argument) fits(f *layout.Field) bool {
	class, size := a.Content()
	switch {
	case a.Type == "":
		return true
	case class == "":
		return f.Class != layout.Pointer
	case f.Class == "": // the metadata tells only pointers from the rest
		return size == f.Size && class != layout.Pointer
	case class == layout.Bool, class == layout.BFloat && f.Class == layout.Integer: // older releases pass bf16 as i16
		return size == f.Size
	}
	return size == f.Size && class == f.Class
}

// Lone gives the little that IR or assembly alone makes certain, or nil. Its debug information names Triton but not the release,
// so the text must also have a mark that came after the second scratch pointer: clusters, or LLVM 24's triple.
func Lone(text, kernel string, arguments int) *Signature {
	isRecent := strings.Contains(text, `"amdgpu-cluster-dims"`) || strings.Contains(text, `.amdgcn_target "amdgpu`)
	if !isRecent || arguments < len(ScratchNames) {
		return nil
	}
	return &Signature{Kernel: kernel, Arguments: make([]Argument, arguments-len(ScratchNames)), Scratch: len(ScratchNames)}
}

// Wrote reports whether the debug information of IR or assembly names Triton as its producer.
func Wrote(text string) bool {
	return strings.Contains(text, `producer: "triton"`) || strings.Contains(text, ".asciz\t\"triton\"")
}
