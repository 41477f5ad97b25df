package diff_test

import (
	"strings"
	"testing"

	"kernmap/engine/answer/diff"
)

func TestHostStruct(t *testing.T) {
	const axpy = "float %a, ptr addrspace(1) %x, i32 %n"
	for _, test := range []struct {
		name, host, kernel string
		// summary is a part of the mismatch's wording, or empty where the bytes agree.
		summary string
	}{
		{"equal", "struct A { float a; float* x; int n; };", kernel(axpy), ""},
		{"explicit padding", "struct A { float a; char pad0[4]; void* x; unsigned n; uint32_t _pad1; };", kernel(axpy), ""},
		{"padding under any name", "struct A { float a; int whatever; void* x; int n; };", kernel(axpy), ""},
		{"nested", "struct P { float a; void* x; }; struct A { P head; int n; };", kernel(axpy), ""},
		{"flattened", "struct A { int rows, cols; float s; };", kernel("{i32, i32} %shape, float %s"), ""},
		{"address in an integer", "struct A { float a; uint64_t x; int n; };", kernel(axpy), ""},
		{"half in an integer", "struct A { uint16_t h; bool on; };", kernel("half %h, i8 %on"), ""},
		{"opaque storage", "struct A { alignas(8) unsigned char s[16]; };", kernel("{i32, double} %s"), ""},
		{"other names", "struct A { float alpha; void* in; int count; };", kernel(axpy), ""},
		{"convolution's padding", "struct A { int pad_h, pad; };", kernel("i32 %0, i32 %1"), ""},
		{"slots", "struct p3 { unsigned _p0, _p1, _p2; }; struct A { int m; p3 _p0; int k; p3 _p1; };",
			metadata(32, "m 0 4", "pad 4 12", "k 16 4", "pad 20 12"), ""},
		{"slots by alignment", "struct A { alignas(16) int m; alignas(16) int k; };", metadata(32, "m 0 4", "pad 4 12", "k 16 4", "pad 20 12"), ""},
		{"hidden block", "struct A { long n; uint32_t hidden_block_count_x, block_count_y; };", define("k", "i64 %n", ""), ""},
		{"whole segment under other names", "struct A { long n; uint32_t blocks[3]; uint16_t sizes[6]; char rest[232]; };", define("k", "i64 %n", ""), ""},
		{"bytes that the kernel does not describe", "struct A { int n; int more[7]; };", metadata(32, "n 0 4"), ""},

		{"packed", "struct __attribute__((packed)) A { float a; void* x; int n; };", kernel(axpy), "first mismatch is x: the host puts it at 4, and the kernel takes it at 8"},
		{"swapped", "struct A { int cols, rows; };", kernel("i32 %rows, i32 %cols"), "first mismatch is rows"},
		{"swapped inside", "struct P { int cols, rows; }; struct A { P p; };", kernel("i32 %rows, i32 %cols"), "first mismatch is rows"},
		{"too wide", "struct A { size_t n; };", kernel("i32 %n"), "first mismatch is n"},
		{"too wide for a nameless one", "struct A { size_t count; };", metadata(8, "n 0 4"), "first mismatch is n"},
		{"too narrow", "struct A { int n; void* p; };", kernel("i64 %n, ptr %p"), "first mismatch is n"},
		{"too narrow for a typeless one", "struct A { int n; void* p; };", metadata(16, "n 0 8", "p 8 8"), "first mismatch is n"},
		{"two halves for a typeless namesake", "struct A { int n; int m; };", metadata(8, "n 0 8"), "first mismatch is n"},
		{"array too long", "struct A { char tag[8]; void* p; };", kernel("[4 x i8] %tag, i32 %n, ptr %p"), "first mismatch is"},
		{"double for float", "struct A { double a; void* x; int n; };", kernel(axpy), "first mismatch is a"},
		{"int for float", "struct A { int a; void* x; int n; };", kernel(axpy), "first mismatch is a"},
		{"padding over an argument", "struct A { int a; char pad[4]; void* x; };", kernel("i32 %a, i32 %b, ptr %x"), "first mismatch is b"},
		{"i128", "struct W { long lo; __int128 big; }; struct A { void* dst; W w; int after; };",
			kernel("ptr %dst, {i64, i128} %w, i32 %after"), "first mismatch is w: the host has 32 bytes of W, and the kernel takes 24 bytes of { i64, i128 }; the host puts it at 16, and the kernel takes it at 8"},
		{"i128 inside", "struct W { long lo; __int128 big; }; struct A { W w; };", kernel("{i64, i128} %w"), "first mismatch is w"},
		{"short", "struct A { void* dst; int flags; };", kernel("ptr %dst, i32 %flags, ptr %carry"),
			"the buffer is too short: the struct has 16 bytes, and the kernel's arguments take 24; carry is the first"},
		{"extra", "struct A { float a; void* x; int n; void* stream; };", kernel(axpy), "first mismatch is stream"},
		{"extra over the hidden block", "struct A { long n; int extra; };", define("k", "i64 %n", ""), "first mismatch is extra"},
		{"hidden field misplaced", "struct A { int n; uint32_t block_count_x; };", define("k", "i32 %n", ""), "the host puts it at 4, and the kernel takes it at 8"},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, sides := range [][2]string{{test.host, test.kernel}, {test.kernel, test.host}} {
				c := compare(t, sides[0], sides[1])
				if mismatch := test.summary != ""; (c.Verdict == diff.HostChanged) != mismatch || !strings.Contains(c.Summary, test.summary) {
					t.Fatalf("got %s\n%s", c.Sentence(), listed(c))
				}
			}
		})
	}
}

func TestHostStructFindsItsKernel(t *testing.T) {
	module := define("small", "i32 %n", lean) + define("large", "i64 %n", lean)
	if c := compare(t, "struct large_args { long n; };", module); len(c.Kernels) != 1 || c.Verdict != diff.Same {
		t.Errorf("got %s", verdicts(c))
	}
	if c := compare(t, "struct Args { long n; };", module); len(c.Kernels) != 2 || c.Kernels[0].Name != "small" || c.Verdict != diff.HostChanged {
		t.Errorf("got %s", verdicts(c))
	}
}
