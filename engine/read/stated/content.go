package stated

import (
	"strconv"
	"strings"

	"kernmap/engine/layout"
)

// contentsOf says what each explicit argument holds, as far as the file tells.
func contentsOf(symbol string, entries []Argument) []layout.Content {
	var explicit []*Argument
	for i := range entries {
		if !entries[i].isHidden() {
			explicit = append(explicit, &entries[i])
		}
	}
	contents, fromSymbol := contentsFromSymbol(symbol, explicit)
	if !fromSymbol {
		contents = make([]layout.Content, len(explicit))
	}
	for i, a := range explicit {
		switch {
		case a.TypeName != "":
			contents[i] = namedContent(a.TypeName, a.Size.N)
		case !fromSymbol && !a.isPointer():
			// Hand-written .value_type keys are often stale, so one counts only where its size fits.
			if class, size := scalar(a.ValueType); class != "" && size == a.Size.N {
				contents[i] = layout.Content{Type: a.ValueType, Class: class, TypeIsLabel: true}
			}
		}
		if a.isPointer() {
			contents[i] = layout.Content{Type: contents[i].Type, Class: layout.Pointer}
		}
	}
	return contents
}

// isPointer reports whether the runtime passes an address or a handle.
func (a *Argument) isPointer() bool {
	switch a.ValueKind {
	case "global_buffer", "dynamic_shared_pointer", "image", "sampler", "pipe", "queue":
		return true
	}
	return false
}

// namedContent reads an OpenCL type name, such as "uint" or "float3".
func namedContent(name string, size int) layout.Content {
	content := layout.Content{Type: name}
	element := strings.TrimRight(name, "0123456789")
	class, elementSize := scalar(element)
	count, err := strconv.Atoi(name[len(element):])
	isVector := err == nil && count > 1 && count <= 16
	switch {
	case element == name && size == elementSize:
		content.Class = class
	case isVector && class != "" && size == layout.AlignUp(count, 2)*elementSize:
		content.Class, content.Elements, content.ElementSize = class, count, elementSize
	}
	return content
}

// scalar knows the types of C++ as a demangler spells them, of OpenCL, and of .value_type.
func scalar(name string) (class layout.Class, size int) {
	switch name {
	case "bool":
		return layout.Bool, 1
	case "char", "signed char", "i8":
		return layout.Signed, 1
	case "unsigned char", "uchar", "u8":
		return layout.Unsigned, 1
	case "short", "i16":
		return layout.Signed, 2
	case "unsigned short", "ushort", "u16":
		return layout.Unsigned, 2
	case "int", "i32":
		return layout.Signed, 4
	case "unsigned int", "uint", "u32":
		return layout.Unsigned, 4
	case "long", "long long", "i64":
		return layout.Signed, 8
	case "unsigned long", "unsigned long long", "ulong", "u64":
		return layout.Unsigned, 8
	case "__int128":
		return layout.Signed, 16
	case "unsigned __int128":
		return layout.Unsigned, 16
	case "half", "_Float16", "__half", "f16":
		return layout.Float, 2
	case "std::bfloat16_t", "__bf16", "__hip_bfloat16", "hip_bfloat16", "bf16":
		return layout.BFloat, 2
	case "float", "f32":
		return layout.Float, 4
	case "double", "f64":
		return layout.Float, 8
	}
	return "", 0
}
