package decode_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/decode"
	"kernmap/engine/diag"
	"kernmap/internal/toolchain"
)

// buffers have runs that the tools fold, short last lines, and text that looks like hex or markup.
func buffers() [][]byte {
	r := rand.New(rand.NewPCG(1, 2))
	all := [][]byte{
		append(append([]byte("dead beef  00 11|> ```"), make([]byte, 100)...), "ab  cd"...),
		append([]byte("0123456789abcdefABC"), make([]byte, 109)...),
	}
	for size := 17; size < 50; size += 3 {
		data := []byte("text")
		for len(data) < size {
			data = append(data, byte(r.IntN(256)))
		}
		all = append(all, data)
	}
	return all
}

func wantBytes(t *testing.T, text string, want []byte) {
	t.Helper()
	for _, form := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), "```\n" + text + "\n```\n", "> " + strings.ReplaceAll(text, "\n", "\n> ")} {
		if dump, err := decode.Parse(form); err != nil {
			t.Errorf("%v in\n%s", err, form)
		} else if !bytes.Equal(dump.Bytes, want) {
			t.Errorf("got %x\nwant %x\nfrom\n%s", dump.Bytes, want, form)
		}
	}
}

// optional skips a test of a tool that CI need not have. TestTypedDumps covers its format.
func optional(t *testing.T, tool string) {
	if _, err := exec.LookPath(tool); err != nil {
		t.Skipf("%s is not on PATH", tool)
	}
}

func TestDumpTools(t *testing.T) {
	for _, command := range []string{"xxd", "xxd -a", "xxd -u", "xxd -p", "xxd -g1", "xxd -g4", "xxd -e", "xxd -e -g8", "xxd -c8", "xxd -i",
		"hexdump -C", "hexdump -Cv", "od -Ax -tx1", "od -Ax -tx1z", "od -An -tx1 -v"} {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			optional(t, words[0])
			for _, data := range buffers() {
				wantBytes(t, string(toolchain.Run(t, data, words[0], words[1:]...)), data)
			}
		})
	}
}

func TestGDB(t *testing.T) {
	optional(t, "gdb")
	data := buffers()[0]
	object := filepath.Join(t.TempDir(), "buffer.o")
	source := "unsigned char buffer[] = " + strings.TrimPrefix(fmt.Sprintf("%#v;", data), "[]byte")
	toolchain.Run(t, []byte(source), "gcc", "-xc", "-c", "-o", object, "-")
	for unit, size := range map[string]int{"b": 1, "h": 2, "w": 4, "g": 8} {
		command := fmt.Sprintf("x/%dx%s &buffer", len(data)/size, unit)
		wantBytes(t, "(gdb) "+command+"\n"+string(toolchain.Run(t, nil, "gdb", "-nx", "-batch", "-ex", command, object)), data)
	}
}

func TestTypedDumps(t *testing.T) {
	want := []byte{0xe8, 3, 0, 0, 0, 0, 0, 0x3f}
	for _, text := range []string{
		"e8030000 0000003F", "e8 03 00 00\n00 00 00 3f", "e8:03:00:00:00:00:00:3f", `\xe8\x03\x00\x00\x00\x00\x00\x3f`,
		"{0xe8, 0x3, 0x0, 0x0, 0x0, 0x0, 0x0, 0x3f}", "0x000003e8 0x3f000000", "0x3f000000000003e8",
		"$ xxd args.bin\n00000000: e803 0000 0000 003f                      .......?",
		"00000000  e8 03 00 00 00 00 00 3f                           |.......?|\n00000008",
		"0x7ffff7e00000 <ns::args<int>+8>:\t0x03e8\t0x0000\t0x0000\t0x3f00\n0x7ffff7e00008:\tCannot access memory at address 0x7ffff7e00008",
	} {
		wantBytes(t, text, want)
	}
}

func TestBadDumpsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "no bytes",
		"e8 03\n0g":                   `line 2: "0g"`,
		"0000000 001750 000000":       "octal",
		"0x3e8 0x0":                   `"0x3e8"`,
		"0x01 0x0000":                 "size of a word",
		"0x7f00:\t1000\t1056":         `"1000"`,
		"00000000: 00\n00000020: 00":  "the lines before end at 0x1",
		"00000000  00\n*\nffffffffff": "limit",
	} {
		if _, err := decode.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

const kernel = "define amdgpu_kernel void @k(i8 %mode, ptr addrspace(1) %out, { i16, float } %s, <2 x half> %v)"

func against(t testing.TB, data []byte) *decode.Result {
	d, err := engine.Open([]byte(kernel), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	all, err := d.DecodeAll(t.Context(), &decode.Dump{Bytes: data})
	if err != nil {
		t.Fatal(err)
	}
	return all.Kernels[0]
}

func TestValuesOfABufferThatCFilled(t *testing.T) {
	const source = `#include <stdio.h>
static struct { signed char mode, stray; void *out; struct { short a; float b; } s; _Float16 v[2]; int pad; unsigned blocks[3]; unsigned short size[122]; }
  args = { -3, 1, (void *)0x7f1200001000, { 7, 0.1f }, { 1.5, -2 }, 0, { 3, 1, 1 }, { 256 } };
int main(void) { fwrite(&args, sizeof args, 1, stdout); }`
	program := filepath.Join(t.TempDir(), "fill")
	toolchain.Run(t, []byte(source), "gcc", "-xc", "-o", program, "-")
	data := toolchain.Run(t, nil, program)
	result := against(t, data)
	var got []string
	for _, v := range result.Values[:10] {
		got = append(got, v.Label+"="+v.Text)
	}
	want := "mode=-3 or 253; padding=; out=0x7f1200001000; s.0=7; s.1=0.1; v=[1.5, -2]; block_count_x=3; block_count_y=1; block_count_z=1; group_size_x=256"
	if strings.Join(got, "; ") != want || result.Short || len(result.Notes) > 0 {
		t.Errorf("got %q with notes %v", got, result.Notes)
	}

	for size, want := range map[int]string{22: "The first that it lacks is s.1", 28: "lacks the hidden ones from block_count_x on", 280: "No listed argument is cut off"} {
		if short := against(t, data[:size]); !short.Short || short.Notes[0].Severity != diag.Warning || !strings.Contains(short.Notes[0].Message, want) {
			t.Errorf("%d bytes: got %v", size, short.Notes)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"e8 03", "00000000: 74786574   0201  text..", "00000000  00 01  |..|\n*\n00000010", "0x10 <a>:\t0x0001\t0x0002", "0x1, 0x2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		dump, err := decode.Parse(text)
		if err != nil {
			return
		}
		if len(dump.Bytes) == 0 || len(dump.Bytes) > decode.MaxBytes {
			t.Fatalf("%d bytes", len(dump.Bytes))
		}
		against(t, dump.Bytes)
	})
}
