package parse

import (
	"slices"
	"strings"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// fromLibrary declares a name that the usual headers provide, when it is first asked for.
func (p *parser) fromLibrary(s *scope, name string, tags bool) *entity {
	if s.prefix == "" && name == "std" && !tags {
		s.names = addTo(s.names, name, &entity{namespace: &scope{
			parent: s, library: true, prefix: "std::", name: &ctype.Name{Text: name, Namespace: true, Library: true},
		}})
	} else if handle := ctype.OpenCLHandle(name); handle != nil && !p.cPlusPlus() {
		s.names = addTo(s.names, name, &entity{typ: handle})
	} else if text := libraryDeclaration(s.prefix, name, p.file.Language); text != "" && !p.loading[s.prefix+name] {
		p.loading[s.prefix+name] = true
		if isWideInteger(name) {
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
	meaning := standardInteger(name)
	switch {
	case meaning != "":
	case prefix != "":
		return standardLibrary(name)
	case language == ctype.OpenCL:
		meaning = openCLType(name)
	case strings.HasPrefix(name, "cl_"):
		meaning = openCLHostType(name[len("cl_"):])
	default:
		meaning = hipAlias(name)
		if meaning == "" {
			return hipRecord(name)
		}
	}
	if meaning == "" {
		return ""
	}
	return "typedef " + meaning + " " + name + ";"
}

func isWideInteger(name string) bool {
	return name != "ulong" && strings.HasSuffix(standardInteger(name), "long")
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

// standardLibrary knows the few templates of namespace std that signatures use.
func standardLibrary(name string) string {
	switch name {
	case "byte":
		return "enum class byte : unsigned char {};"
	case "array":
		return "template <class T, size_t N> struct array { T elements[N]; }; template <class T> struct array<T, 0>;"
	case "pair":
		return "template <class T, class U> struct pair { T first; U second; pair(int); };"
	case "complex":
		return "template <class T> struct complex { T real, imag; complex(int); };"
	case "conditional":
		return "template <bool B, class T, class F> struct conditional { using type = T; };" +
			"template <class T, class F> struct conditional<false, T, F> { using type = F; };"
	case "conditional_t":
		return "template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;"
	case "is_same":
		return "template <class T, class U> struct is_same { static const bool value = false; };" +
			"template <class T> struct is_same<T, T> { static const bool value = true; };"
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

// openCLHostType knows the host's types of cl_platform.h and cl.h, by their names after "cl_".
func openCLHostType(name string) string {
	switch name {
	case "mem", "sampler", "command_queue":
		return "struct _cl_" + name + "*"
	case "half":
		return "unsigned short"
	case "bool":
		return "unsigned"
	case "long":
		return "int64_t"
	case "ulong":
		return "uint64_t"
	}
	element, length := splitVector(name, "", "2", "3", "4", "8", "16")
	if length == "" {
		return element
	}
	return "cl_" + element + " __attribute__((ext_vector_type(" + length + ")))"
}

func hipAlias(name string) string {
	switch name {
	case "half":
		return "__half"
	case "half2":
		return "__half2"
	case "__nv_bfloat16", "nv_bfloat16":
		return "__hip_bfloat16"
	case "__nv_bfloat162", "nv_bfloat162":
		return "__hip_bfloat162"
	case "__hip_fp8_storage_t":
		return "unsigned char"
	case "__hip_fp8x2_storage_t":
		return "unsigned short"
	case "__hip_fp8x4_storage_t":
		return "unsigned"
	case "hipArray_t", "cudaArray_t":
		return "struct hipArray*"
	case "hipArray_const_t", "cudaArray_const_t":
		return "const struct hipArray*"
	case "hipFloatComplex", "hipComplex", "cuFloatComplex", "cuComplex":
		return "float2"
	case "hipDoubleComplex", "cuDoubleComplex":
		return "double2"
	case "hipTextureObject_t", "cudaTextureObject_t":
		return "struct __hip_texture*"
	case "hipSurfaceObject_t", "cudaSurfaceObject_t":
		return "struct __hip_surface*"
	case "hipStream_t", "cudaStream_t":
		return "struct ihipStream_t*"
	case "hipDeviceptr_t", "CUdeviceptr":
		return "void*"
	}
	if rest, isCUDA := strings.CutPrefix(name, "__nv_fp8"); isCUDA && hipAlias("__hip_fp8"+rest)+fp8Record("__hip_fp8"+rest) != "" {
		return "__hip_fp8" + rest
	}
	if element, length := splitVector(name, "1", "2", "3", "4"); element != "" && element != "half" {
		return "HIP_vector_type<" + element + ", " + length + ">"
	}
	return ""
}

// hipRecord gives stand-ins that have the size and alignment of HIP's classes, and are passed as they
// are: a union of two is never coerced, and a constructor keeps a member out of a struct's "packed".
func hipRecord(name string) string {
	wrapper := func(value string) string {
		return "union " + name + " { " + value + "; char raw; " + name + "(int); };"
	}
	switch name {
	case "HIP_vector_type":
		return "template <class T, unsigned N> " + wrapper("T "+ctype.ValueMember+"[N]; T __attribute__((ext_vector_type(N == 3 ? 1 : N))) native")
	case "__half":
		return wrapper("_Float16 " + ctype.ValueMember)
	case "__half2":
		return wrapper("_Float16 " + ctype.ValueMember + "[2]; int native")
	case "__hip_bfloat16":
		return wrapper("__bf16 " + ctype.ValueMember)
	case "__hip_bfloat162":
		return wrapper("alignas(4) __bf16 " + ctype.ValueMember + "[2]")
	case "__half_raw":
		return "union __half_raw { _Float16 " + ctype.ValueMember + "; char raw; };"
	case "__half2_raw":
		return "union __half2_raw { _Float16 " + ctype.ValueMember + "[2]; int raw; };"
	case "__hip_bfloat16_raw":
		return "struct __hip_bfloat16_raw { unsigned short x; };"
	case "__hip_bfloat162_raw":
		return "struct alignas(4) __hip_bfloat162_raw { unsigned short x, y; };"
	case "hipPos":
		return "struct hipPos { size_t x, y, z; };"
	case "hip_bfloat16":
		return "struct hip_bfloat16 { unsigned short data; hip_bfloat16(float); };"
	case "dim3":
		return "struct dim3 { uint32_t x, y, z; dim3(int); };"
	case "hipPitchedPtr":
		return "struct hipPitchedPtr { void* ptr; size_t pitch, xsize, ysize; };"
	case "hipExtent":
		return "struct hipExtent { size_t width, height, depth; };"
	}
	return fp8Record(name)
}

// fp8Record knows the classes of hip_fp8.h, such as __hip_fp8x2_e4m3_fnuz. Each holds one integer.
func fp8Record(name string) string {
	family, format, _ := strings.Cut(strings.TrimSuffix(name, "_fnuz"), "_e")
	if !slices.Contains([]string{"__hip_fp8", "__hip_fp8x2", "__hip_fp8x4"}, family) || format != "4m3" && format != "5m2" {
		return ""
	}
	return "struct " + name + " { " + family + "_storage_t __x; " + name + "(float); };"
}
