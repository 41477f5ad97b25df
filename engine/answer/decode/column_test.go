package decode_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kernmap/engine/answer/decode"
	"kernmap/internal/toolchain"
)

// wordBuffers fill whole words. Some have only digits that are also octal or decimal.
func wordBuffers() [][]byte {
	return [][]byte{
		buffers()[1], buffers()[7][:32], buffers()[8][:24], bytes.Repeat([]byte{0x11, 0x12, 0x13, 0x14}, 4),
		{3, 0, 0, 0, 7, 0, 0, 0}, append(bytes.Repeat([]byte{0x10}, 16), bytes.Repeat([]byte{0x21}, 80)...),
	}
}

func TestAddressColumnsAreNeverData(t *testing.T) {
	for _, command := range []string{"od -tx1", "od -x", "od -tx4", "od -tx8", "od -Ax -tx2", "od -Ax -tx4", "od -Ax -tx4z", "od -Ax -tx8 -w8",
		"od -Ad -tx1", "od -Ad -tx2", "od -Ax -tx4 -w4 -v", "hexdump", "hexdump -x", "xxd -d"} {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			optional(t, words[0])
			for _, data := range wordBuffers() {
				output, err := toolchain.Try(t, data, words[0], words[1:]...)
				if err != nil {
					t.Skipf("this %s lacks the option: %v", words[0], err)
				}
				wantBytes(t, string(output), data)
			}
		})
	}
	want := []byte{3, 0, 0, 0, 0xe8, 3, 0, 0, 7, 0, 0, 0}
	for _, text := range []string{
		"00000000 00000003 000003e8\n00000008 00000007", "0x7f001000 0x00000003 0x000003e8\n0x7f001008 0x00000007",
		"0000  03 00 00 00 e8 03 00 00\n0008  07 00 00 00", "000000 00000003 000003e8 00000007", "000000 00000003 000003e8\n000008 00000007",
		"000000 000003e800000003 0000000000000007\n00000c",
	} {
		wantBytes(t, text, want)
	}
}

func TestOtherBasesAreRefused(t *testing.T) {
	for _, command := range []string{"od", "od -b", "od -c", "od -d", "od -Ax -td1", "od -Ax -td2", "od -Ax -tu4", "od -Ax -to2", "od -f",
		"od -An", "od -An -tx4 -v", "od -An -tx2 -v", "od -An -td1 -v", "od -An -td2 -v", "hexdump -b", "hexdump -d", "hexdump -o", "xxd -b", "xxd -b -l4"} {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			optional(t, words[0])
			for _, data := range wordBuffers() {
				text := string(toolchain.Run(t, data, words[0], words[1:]...))
				if dump, err := decode.Parse(text); err == nil {
					t.Errorf("read %x from\n%s", dump.Bytes, text)
				}
			}
		})
	}
}

func TestArrayThatXXDDeclares(t *testing.T) {
	optional(t, "xxd")
	path, data := filepath.Join(t.TempDir(), "args.bin"), buffers()[3]
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	wantBytes(t, string(toolchain.Run(t, nil, "xxd", "-i", path)), data)
	wantBytes(t, "static const uint8_t args[2] = { 0xe8, 0x03 };", []byte{0xe8, 3})
}
