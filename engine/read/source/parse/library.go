package parse

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// standardHeader has the few types of namespace std that signatures use. As in hipHeader, each line declares one name.
const standardHeader = `
enum class byte : unsigned char {};
template <class T, size_t N> struct array { T elements[N]; }; template <class T> struct array<T, 0>;
template <class T, class U> struct pair { T first; U second; pair(int); };
template <class T> struct complex { T real, imag; complex(int); };
template <bool B, class T, class F> struct conditional { using type = T; }; template <class T, class F> struct conditional<false, T, F> { using type = F; };
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;
template <class T, class U> struct is_same { static const bool value = false; }; template <class T> struct is_same<T, T> { static const bool value = true; };
`

// hipHeader has stand-ins with the size and alignment of HIP's classes, which are passed as those are: a union of two is
// never coerced, and a constructor keeps a member out of a struct's "packed". __value is ctype.ValueMember.
const hipHeader = `
template <class T, unsigned N> union HIP_vector_type { T __value[N]; T __attribute__((ext_vector_type(N == 3 ? 1 : N))) native; char raw; HIP_vector_type(int); };
union __half { _Float16 __value; char raw; __half(int); };
union __half2 { _Float16 __value[2]; int native; char raw; __half2(int); };
union __hip_bfloat16 { __bf16 __value; char raw; __hip_bfloat16(int); };
union __hip_bfloat162 { alignas(4) __bf16 __value[2]; char raw; __hip_bfloat162(int); };
union __half_raw { _Float16 __value; char raw; };
union __half2_raw { _Float16 __value[2]; int raw; };
struct __hip_bfloat16_raw { unsigned short x; };
struct alignas(4) __hip_bfloat162_raw { unsigned short x, y; };
struct hip_bfloat16 { unsigned short data; hip_bfloat16(float); };
struct dim3 { uint32_t x, y, z; dim3(int); };
struct hipPos { size_t x, y, z; };
struct hipPitchedPtr { void* ptr; size_t pitch, xsize, ysize; };
struct hipExtent { size_t width, height, depth; };
using half = __half;
using half2 = __half2;


using __hip_fp8_storage_t = unsigned char;
using __hip_fp8x2_storage_t = unsigned short;
using __hip_fp8x4_storage_t = unsigned;
using hipFloatComplex = float2;
using hipComplex = float2;
using hipDoubleComplex = double2;
using cuFloatComplex = float2;
using cuComplex = float2;
using cuDoubleComplex = double2;
using hipArray_t = struct hipArray*;
using hipArray_const_t = const struct hipArray*;
using hipTextureObject_t = struct __hip_texture*;
using hipSurfaceObject_t = struct __hip_surface*;
using hipStream_t = struct ihipStream_t*;
using hipDeviceptr_t = void*;
using CUdeviceptr = void*;
using cl_mem = struct _cl_mem*;
using cl_sampler = struct _cl_sampler*;
using cl_command_queue = struct _cl_command_queue*;
using cl_half = unsigned short;
using cl_bool = unsigned;
using cl_long = int64_t;
using cl_ulong = uint64_t;
`

// fromLibrary declares a name that the usual headers provide, when it is first asked for.
func (p *parser) fromLibrary(s *scope, name string, tags bool) *entity {
	if s.prefix == "" && name == "std" && !tags {
		s.names = addTo(s.names, name, &entity{namespace: &scope{
			parent: s, library: true, prefix: "std::", name: &ctype.Name{Text: name, Namespace: true, Unsure: true},
		}})
	} else if handle := ctype.OpenCLHandle(name); handle != nil && !p.cPlusPlus() {
		s.names = addTo(s.names, name, &entity{typ: handle})
	} else if text := libraryDeclaration(s.prefix, name, p.file.Language); text != "" && !p.loading[s.prefix+name] {
		p.loading[s.prefix+name] = true
		if name != "ulong" && strings.HasSuffix(standardInteger(name), "long") {
			// It is long on Linux and long long on Windows, and so has 8 bytes on both.
			defer func(depends bool) { p.file.DependsOnABI = depends }(p.file.DependsOnABI)
			if p.file.ABI == ctype.Windows {
				text = strings.Replace(text, "long", "long long", 1)
			}
		}
		if fault := p.visit(place{tokens: token.Scan(text), scope: s}, p.readTopLevel); fault != nil {
			return &entity{fault: fault}
		}
		p.lookups++
		if e := s.names[name]; e != nil && e.typ != nil {
			e.typ = new(*e.typ)
			e.typ.Header = e.typ.OwnName()
		}
	}
	return s.table(tags)[name]
}

// IsReserved reports whether a word already means something in a text that declares nothing.
func IsReserved(word string, language ctype.Language) bool {
	p := &parser{file: &File{Language: language}}
	isKeyword := p.isKeyword(word) || word == "std" || ctype.OpenCLHandle(word) != nil
	return isKeyword || libraryDeclaration("", word, language) != ""
}

// libraryDeclaration gives source text that has the layout of a header's declaration, or "".
func libraryDeclaration(prefix, name string, language ctype.Language) string {
	var line, meaning string
	switch {
	case prefix != "":
		line = lineDeclaring(standardHeader, name)
	case language == ctype.OpenCL:
		meaning = openCLType(name)
	default:
		line, meaning = hipDeclaration(name), cmp.Or(hipVector(name), openCLHostType(name), fromCUDA(name))
	}
	if meaning := cmp.Or(standardInteger(name), meaning); line == "" && meaning != "" {
		return "using " + name + " = " + meaning + ";"
	}
	return line
}

func lineDeclaring(header, name string) string {
	if !strings.Contains(header, name) {
		return ""
	}
	for line := range strings.Lines(header) {
		if end := strings.IndexAny(line, "={:"); end > 0 && strings.HasSuffix(line[:end], " "+name+" ") {
			return line
		}
	}
	return ""
}

// standardInteger knows the typedefs of x86-64 Linux, which are the same on the GPU.
func standardInteger(name string) string {
	switch strings.TrimPrefix(name, "__") {
	case "int8_t":
		return "signed char"
	case "uint8_t", "uchar":
		return "unsigned char"
	case "int16_t":
		return "short"
	case "uint16_t", "ushort":
		return "unsigned short"
	case "int32_t":
		return "int"
	case "uint32_t", "uint":
		return "unsigned"
	case "int64_t", "intptr_t", "ptrdiff_t", "ssize_t", "intmax_t":
		return "long"
	case "uint64_t", "uintptr_t", "size_t", "uintmax_t", "ulong":
		return "unsigned long"
	case "int128_t":
		return "__int128"
	case "uint128_t":
		return "unsigned __int128"
	}
	return ""
}

// splitVector cuts a name such as uint4 into the type of its elements and their number.
func splitVector(name string, lengths ...string) (element, length string) {
	element = strings.TrimRight(name, "0123456789")
	length = name[len(element):]
	if slices.Contains(lengths, length) {
		switch element {
		case "char", "short", "int", "long", "float", "double", "half", "uchar", "ushort", "uint", "ulong":
			return element, length
		case "longlong":
			return "long long", length
		case "ulonglong":
			return "unsigned long long", length
		}
	}
	return "", ""
}

func openCLType(name string) string {
	switch name {
	case "half":
		return "_Float16"
	case "atomic_int", "atomic_uint", "atomic_long", "atomic_ulong", "atomic_float", "atomic_double":
		return name[len("atomic_"):]
	}
	if element, length := splitVector(name, "2", "3", "4", "8", "16"); element != "" && !strings.Contains(element, " ") {
		return element + " __attribute__((ext_vector_type(" + length + ")))"
	}
	return ""
}

// openCLHostType knows the numbers and vectors of cl_platform.h.
func openCLHostType(name string) string {
	name, isOpenCL := strings.CutPrefix(name, "cl_")
	switch element, length := splitVector(name, "", "2", "3", "4", "8", "16"); {
	case !isOpenCL:
		return ""
	case length == "":
		return element
	default:
		return "cl_" + element + " __attribute__((ext_vector_type(" + length + ")))"
	}
}

func hipVector(name string) string {
	if element, length := splitVector(name, "1", "2", "3", "4"); element != "" && element != "half" {
		return "HIP_vector_type<" + element + ", " + length + ">"
	}
	return ""
}

// fromCUDA gives HIP's name for one of CUDA's that has the same layout, or "".
func fromCUDA(name string) string {
	for _, prefixes := range [][2]string{{"__nv_", "__hip_"}, {"nv_bfloat", "__hip_bfloat"}, {"cuda", "hip"}} {
		rest, isCUDA := strings.CutPrefix(name, prefixes[0])
		if hip := prefixes[1] + rest; isCUDA && hipDeclaration(hip) != "" {
			return hip
		}
	}
	return ""
}

// hipDeclaration also knows the classes of hip_fp8.h, such as __hip_fp8x2_e4m3_fnuz. Each holds one integer.
func hipDeclaration(name string) string {
	family, format, _ := strings.Cut(strings.TrimSuffix(name, "_fnuz"), "_e")
	if !slices.Contains([]string{"__hip_fp8", "__hip_fp8x2", "__hip_fp8x4"}, family) || format != "4m3" && format != "5m2" {
		return lineDeclaring(hipHeader, name)
	}
	return "struct " + name + " { " + family + "_storage_t __x; " + name + "(float); };"
}
