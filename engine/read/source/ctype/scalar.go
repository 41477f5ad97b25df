package ctype

import (
	"strings"

	"kernmap/engine/layout"
)

// scalars lists the built-in types by the name that the parser reduces their keywords to.
// The codes are those of the Itanium C++ ABI, section 5.1.5.
var scalars = []struct {
	name, code string
	bytes      int
	class      layout.Class
}{
	{"int", "i", 4, layout.Signed}, {"unsigned int", "j", 4, layout.Unsigned},
	{"float", "f", 4, layout.Float}, {"double", "d", 8, layout.Float},
	{"long", "l", 8, layout.Signed}, {"unsigned long", "m", 8, layout.Unsigned},
	{"char", "c", 1, layout.Signed}, {"signed char", "a", 1, layout.Signed}, {"unsigned char", "h", 1, layout.Unsigned},
	{"short", "s", 2, layout.Signed}, {"unsigned short", "t", 2, layout.Unsigned},
	{"long long", "x", 8, layout.Signed}, {"unsigned long long", "y", 8, layout.Unsigned},
	{"__int128", "n", 16, layout.Signed}, {"unsigned __int128", "o", 16, layout.Unsigned},
	{"bool", "b", 1, layout.Bool}, {"_Bool", "b", 1, layout.Bool},
	{"_Float16", "DF16_", 2, layout.Float}, {"__fp16", "Dh", 2, layout.Float}, {"__bf16", "DF16b", 2, layout.BFloat},
	{"long double", "e", 8, layout.Float},
	{"wchar_t", "w", 4, layout.Signed}, {"char8_t", "Du", 1, layout.Unsigned},
	{"char16_t", "Ds", 2, layout.Unsigned}, {"char32_t", "Di", 4, layout.Unsigned},
}

// Builtin gives the type that keywords such as "unsigned long" name, or nil.
func Builtin(name string, language Language, abi ABI) *Type {
	if name == "void" {
		return &Type{Kind: Void, Name: name, Code: "v"}
	}
	for _, s := range scalars {
		if s.name != name {
			continue
		}
		t := &Type{Kind: Scalar, Name: name, Code: s.code, Bytes: s.bytes, Class: s.class}
		switch plain := strings.TrimPrefix(name, "unsigned "); {
		case abi == Windows && plain == "long":
			t.Bytes = 4
		case abi == Windows && plain == "wchar_t":
			t.Bytes, t.Class = 2, layout.Unsigned
		case language == OpenCL && plain == "long long", abi == Linux && language != HIP && plain == "long double":
			t.Bytes = 16
		}
		return t
	}
	return nil
}

// OpenCLHandle gives the image, sampler or queue type of that name, or nil.
func OpenCLHandle(name string) *Type {
	switch name {
	case "image1d_t", "image1d_array_t", "image1d_buffer_t", "image2d_t", "image2d_array_t", "image3d_t",
		"image2d_depth_t", "image2d_array_depth_t", "image2d_msaa_t", "image2d_array_msaa_t",
		"image2d_msaa_depth_t", "image2d_array_msaa_depth_t", "sampler_t", "queue_t":
		return &Type{Kind: Handle, Name: name}
	}
	return nil
}
