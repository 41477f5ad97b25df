package codeobject_test

import (
	"bytes"
	"compress/zlib"
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/codeobject"
	"kernmap/engine/read/stated/statedtest"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// layouts reads every kernel, last first, so that objects are loaded again.
func layouts(t testing.TB, data []byte) ([]*layout.Layout, error) {
	file, err := codeobject.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	all := make([]*layout.Layout, len(file.Entries))
	for i := range slices.Backward(all) {
		k, err := file.Kernel(i)
		if err != nil {
			return nil, err
		}
		all[i] = statedtest.Check(t, k)
	}
	return all, nil
}

func mustRead(t testing.TB, data []byte) []*layout.Layout {
	t.Helper()
	all, err := layouts(t, data)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// plainBundle lays images out as clang-offload-bundler does, after an empty entry for the host.
func plainBundle(images ...[]byte) []byte {
	const start = 1024
	add := binary.LittleEndian.AppendUint64
	header, id := add([]byte("__CLANG_OFFLOAD_BUNDLE__"), uint64(1+len(images))), "host-x86_64-unknown-linux-gnu-"
	var body []byte
	for _, image := range append([][]byte{nil}, images...) {
		header = append(add(add(add(header, uint64(start+len(body))), uint64(len(image))), uint64(len(id))), id...)
		body, id = append(body, image...), "hipv4-amdgcn-amd-amdhsa--gfx942"
	}
	return slices.Concat(header, make([]byte, start-len(header)), body)
}

const zlibMethod, zstdMethod = 0, 1

// compressed writes the versions and methods that today's bundler no longer does, too.
func compressed(t testing.TB, plain []byte, version, method uint16) []byte {
	var stream bytes.Buffer
	if method == zlibMethod {
		writer := zlib.NewWriter(&stream)
		if _, err := writer.Write(plain); err != nil || writer.Close() != nil {
			t.Fatal(err)
		}
	} else {
		encoder, err := zstd.NewWriter(nil)
		if err != nil {
			t.Fatal(err)
		}
		stream.Write(encoder.EncodeAll(plain, nil))
	}
	le := binary.LittleEndian
	header := le.AppendUint16(le.AppendUint16([]byte("CCOB"), version), method)
	switch version {
	case 1:
		header = le.AppendUint32(header, uint32(len(plain)))
	case 2:
		header = le.AppendUint32(le.AppendUint32(header, uint32(24+stream.Len())), uint32(len(plain)))
	default:
		header = le.AppendUint64(le.AppendUint64(header, uint64(32+stream.Len())), uint64(len(plain)))
	}
	sum := md5.Sum(plain)
	return slices.Concat(header, sum[:8], stream.Bytes())
}

func patched(data []byte, offset int, with ...byte) []byte {
	data = slices.Clone(data)
	copy(data[offset:], with)
	return data
}

// The expected values are from llvm-readelf --notes and llvm-objdump -D -j .rodata.
func TestNoteIsJoinedWithDescriptor(t *testing.T) {
	all := mustRead(t, fixture(t, "gfx942.hsaco"))
	fields, registers := statedtest.Describe(all[0])
	if want := "arg0@0+1=s2[7:0] padding@1+7=s2[31:8], s3 arg1@8+8=s[4:5] arg2@16+2=s6[15:0] padding@18+6=s6[31:16] arg3@24+8"; fields != want {
		t.Errorf("got %s, want %s", fields, want)
	}
	if want := "kernarg_segment_ptr=s[0:1] workgroup_id_x=s7 workitem_id_x=v0[9:0]"; registers != want {
		t.Errorf("got %s, want %s", registers, want)
	}
	if fields, _ := statedtest.Describe(all[1]); !strings.HasPrefix(fields, "arg0@0+8=s[2:3] block_count_x@8+4=s4 block_count_y@12+4 ") {
		t.Errorf("got %s", fields)
	}
	if want := (layout.Target{CPU: "gfx942", CodeObject: 6, OS: "amdhsa", CanPreload: true}); all[0].Target != want {
		t.Errorf("got %+v", all[0].Target)
	}
}

// The expected values are from llc 15's assembly.
func TestVersion3ObjectInAVersion1Bundle(t *testing.T) {
	l := mustRead(t, fixture(t, "old.hipfb"))[0]
	fields, registers := statedtest.Describe(l)
	if l.Target.CodeObject != 3 || fields != "mode@0+1 padding@1+7 out@8+8" ||
		registers != "private_segment_buffer=s[0:3] kernarg_segment_ptr=s[4:5] workgroup_id_x=s6 workitem_id_x=v0" {
		t.Errorf("got v%d with %s and %s", l.Target.CodeObject, fields, registers)
	}
}

func TestBundlesOfEveryFormFollowOneAnother(t *testing.T) {
	object := fixture(t, "gfx942.hsaco")
	want, plain := mustRead(t, object), plainBundle(object, object)
	forms := map[string][]byte{"plain": plain}
	for version := uint16(1); version <= 3; version++ {
		forms[fmt.Sprint("zlib ", version)] = compressed(t, plain, version, zlibMethod)
		forms[fmt.Sprint("zstd ", version)] = compressed(t, plain, version, zstdMethod)
	}
	for name, bundle := range forms {
		t.Run(name, func(t *testing.T) {
			got := mustRead(t, slices.Concat(bundle, bundle, make([]byte, 5000), bundle, []byte{0}))
			if len(got) != 6*len(want) {
				t.Fatalf("got %d kernels", len(got))
			}
			for i, l := range got {
				statedtest.Same(t, l, want[i%len(want)])
			}
		})
	}
}

func TestUnknownMachineIsNamedByItsMetadata(t *testing.T) {
	object := bytes.ReplaceAll(patched(fixture(t, "gfx942.hsaco"), 48, 0xfe), []byte("gfx942"), []byte("gfx999"))
	l := mustRead(t, object)[0]
	if l.Target.CPU != "gfx999" || l.Fields[0].Location != "s2[7:0]" || len(l.SystemSGPRs) > 0 || len(l.Doubts) != 1 {
		t.Errorf("got %+v, %v, %v", l.Target, l.SystemSGPRs, l.Doubts)
	}
}

func TestAMissingHalfIsNamed(t *testing.T) {
	object := fixture(t, "gfx942.hsaco")
	for topic, data := range map[layout.Topic][]byte{
		layout.TopicArguments: bytes.Replace(object, []byte("AMDGPU\x00"), []byte("OTHERS\x00"), 1),
		layout.TopicRegisters: bytes.ReplaceAll(object, []byte(".kd\x00"), []byte(".xx\x00")),
	} {
		if all := mustRead(t, data); len(all) != 2 || !slices.Equal(all[0].Undetermined, []layout.Topic{topic}) {
			t.Errorf("%s: got %d kernels, with %v", topic, len(all), all[0].Doubts)
		}
	}
}

func TestUnreadablePartsAreSkippedAndNamed(t *testing.T) {
	object := fixture(t, "gfx942.hsaco")
	data := plainBundle([]byte("BC\xc0\xde"), object, patched(object, 8, 0), []byte("BC\xc0\xde"))
	file, err := codeobject.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(file.Entries) != 2 || len(file.Skipped) != 2 || file.Skipped[1].Code != "code_object_v2" {
		t.Fatalf("got %+v, %v", file, err)
	}
}

func TestRefusalsNameTheCauseAndByte(t *testing.T) {
	object, packed := fixture(t, "gfx942.hsaco"), fixture(t, "three.hipfb")
	note := bytes.Index(object, []byte("AMDGPU\x00")) + 8
	for _, c := range []struct {
		data   []byte
		code   diag.Code
		offset int
	}{
		{patched(object, 8, 0), "code_object_v2", 7},
		{patched(object, 7, 65), "not_amdhsa", 7},
		{patched(object, 4, 1), "not_amdgpu", 4},
		{[]byte("BC\xc0\xde\x35\x14"), "bitcode", 0},
		{plainBundle([]byte("BC\xc0\xde")), "bitcode", 1024},
		{[]byte("!<arch>\nshort"), "cut_short", 8},
		{[]byte("!<thin>\n"), "archive", 0},
		{[]byte("define void @f()"), "not_object", 0},
		{patched(object, note, 0xc1), "damaged", note},
		{patched(object, note, 0xdf, 0xff, 0xff, 0xff, 0xff), "damaged", note + 5},
		{append(plainBundle(object), "junk"...), "damaged", 1024 + len(object)},
		{patched(plainBundle(object), 24, 0, 0, 0, 1), "damaged", 24},
		{patched(packed, 4, 9), "unknown_version", 4},
		{patched(packed, 24, ^packed[24]), "damaged", 32},
		{patched(packed, 16, 0, 0, 0, 0, 1), diag.TooLarge, 0},
		{patched(compressed(t, make([]byte, 1<<20), 1, zstdMethod), 8, 9, 0, 0), "damaged", 20},
		{patched(compressed(t, make([]byte, 1<<20), 1, zlibMethod), 8, 9, 0, 0), "damaged", 20},
	} {
		_, err := layouts(t, c.data)
		if err == nil {
			t.Errorf("no error, want %s", c.code)
		} else if got := diag.From(err); got.Code != c.code || got.Offset == nil || *got.Offset != int64(c.offset) {
			t.Errorf("got %s (%v), want %s at %d", got.Code, got, c.code, c.offset)
		}
	}
}

func TestEveryTruncationIsRefusedWithAnOffset(t *testing.T) {
	object := fixture(t, "gfx942.hsaco")
	plain := plainBundle(object)
	for _, data := range [][]byte{object, plain, fixture(t, "three.hipfb"), compressed(t, plain, 1, zlibMethod), compressed(t, plain, 1, zstdMethod)} {
		for size := range data {
			if _, err := layouts(t, data[:size]); err == nil || diag.From(err).Offset == nil {
				t.Fatalf("%q cut to %d bytes: %v", data[:4], size, err)
			}
		}
	}
}

func FuzzOpen(f *testing.F) {
	object := fixture(f, "gfx942.hsaco")
	for _, seed := range [][]byte{
		object, fixture(f, "three.hipfb"), fixture(f, "host.o"), plainBundle(object),
		compressed(f, plainBundle(object), 1, zlibMethod), compressed(f, plainBundle(object), 1, zstdMethod),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := layouts(t, data); err != nil && diag.From(err).Code == "failed" {
			t.Fatalf("an error that is no diagnostic: %v", err)
		}
	})
}

func BenchmarkOpen(b *testing.B) {
	object := fixture(b, "gfx942.hsaco")
	for name, data := range map[string][]byte{
		"object": object, "compressed": fixture(b, "three.hipfb"), "library": bytes.Repeat(plainBundle(object, object, object), 500),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				file, err := codeobject.Open(bytes.NewReader(data), int64(len(data)))
				if err != nil {
					b.Fatal(err)
				}
				k, err := file.Kernel(0)
				if err != nil {
					b.Fatal(err)
				}
				k.Layout("")
			}
		})
	}
}
