package codeobject

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"crypto/md5" //nolint:gosec // The format's own checksum.
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"kernmap/engine/diag"
)

const (
	methodZlib, methodZstd = 0, 1
	// maxRatio is more than either method can reach.
	maxRatio     = 1 << 16
	unbundleHint = "Take out the code for one GPU with clang-offload-bundler --unbundle, and give that."
)

// compressedBundle follows "Compression and Decompression" in clang's ClangOffloadBundler.
type compressedBundle struct {
	// start is the header's offset in the file.
	start uint64
	// stream is the compressed bytes. Version 1 does not say where they end, so there it is cut on first use.
	stream   region
	method   uint16
	size     uint64
	checksum []byte
	verified bool
}

func newerFormat(what string, version uint32) *diag.Diagnostic {
	return diag.Errorf(diag.UnknownVersion, "this %s has version %d, which kernmap does not know", what, version).
		Try("Take the code objects out with `llvm-objdump --offloading`, and give one of them.")
}

func readCompressedHeader(r region) (*compressedBundle, error) {
	var fixed struct {
		Magic           uint32
		Version, Method uint16
	}
	const what = "the compressed bundle's header"
	if err := r.decode(0, &fixed, what); err != nil {
		return nil, err
	}
	if fixed.Version < 1 || fixed.Version > 3 {
		return nil, r.place(4, newerFormat("compressed bundle", uint32(fixed.Version)))
	}
	// Version 2 added the total size before the plain size, and version 3 widened both.
	sizeBytes := uint64(4) << (fixed.Version - 1)
	fields, err := r.read(8, sizeBytes+8, what)
	if err != nil {
		return nil, err
	}
	b := &compressedBundle{start: r.start, method: fixed.Method, checksum: fields[sizeBytes:]}
	total := r.size
	switch fixed.Version {
	case 1:
		b.size = uint64(littleEndian.Uint32(fields))
	case 2:
		total, b.size = uint64(littleEndian.Uint32(fields)), uint64(littleEndian.Uint32(fields[4:]))
	default:
		total, b.size = littleEndian.Uint64(fields), littleEndian.Uint64(fields[8:])
	}
	whole, err := r.part(0, total, "the compressed bundle")
	b.stream = whole.from(16 + sizeBytes)
	return b, err
}

// scanCompressed gives the size that the bundle has in the file.
func (f *File) scanCompressed(r region) (uint64, error) {
	b, err := readCompressedHeader(r)
	if err != nil {
		return 0, err
	}
	if err := f.inflater.admit(b); err != nil {
		return 0, r.place(0, err)
	}
	f.loaded = nil // so that the bundle before this one can be freed
	plain, err := f.inflater.inflate(b)
	if err != nil {
		return 0, err
	}
	if head, _ := plain.head(headSize); formatOf(head) != plainBundle {
		return b.stream.start + b.stream.size - r.start, f.scanImage(plain)
	}
	_, err = f.scanBundle(plain)
	return b.stream.start + b.stream.size - r.start, err
}

// inflater decompresses bundles within limits, and keeps the last.
type inflater struct {
	// each bounds the memory that one bundle takes, and left the time that all take.
	each, left uint64
	last       *compressedBundle
	plain      []byte
}

func newInflater(fileSize uint64) inflater {
	each := min(16<<20+1000*fileSize, max(256<<20, 4*fileSize))
	return inflater{each: each, left: each + 100*fileSize}
}

func (in *inflater) admit(b *compressedBundle) *diag.Diagnostic {
	if limit := min(in.each, in.left, maxRatio*b.stream.size); b.size > limit {
		return diag.Errorf(diag.TooLarge, "the compressed bundle says that it holds %d bytes, past the limit of %d", b.size, limit).
			Try(unbundleHint)
	}
	in.left -= b.size
	return nil
}

func (in *inflater) inflate(b *compressedBundle) (region, error) {
	if in.last != b {
		in.last, in.plain = nil, nil
		plain, err := b.decompress()
		if err == nil && uint64(len(plain)) != b.size {
			err = errors.New("its size is not what its header says")
		}
		if err != nil {
			return region{}, b.stream.damaged(0, "the bundle cannot be decompressed: %s", diag.From(err).Message)
		}
		in.last, in.plain = b, plain
	}
	return region{data: bytes.NewReader(in.plain), size: b.size, packed: b}, nil
}

// verify is put off until a layout is read from the bundle, as it takes longer than decompressing.
func (in *inflater) verify(b *compressedBundle) error {
	if b == nil || b.verified {
		return nil
	}
	if _, err := in.inflate(b); err != nil {
		return err
	}
	sum := md5.Sum(in.plain) //nolint:gosec // The format's own checksum.
	b.verified = bytes.HasPrefix(sum[:], b.checksum)
	if !b.verified {
		return b.stream.damaged(0, "the compressed bundle does not match its checksum")
	}
	return nil
}

// decompress also cuts the stream to the bytes that it used.
func (b *compressedBundle) decompress() ([]byte, error) {
	switch b.method {
	case methodZlib:
		return b.decompressZlib()
	case methodZstd:
		return b.decompressZstd()
	}
	return nil, errors.New("its method is neither zlib nor zstd")
}

func (b *compressedBundle) decompressZlib() ([]byte, error) {
	section := io.NewSectionReader(b.stream.data, int64(b.stream.start), int64(b.stream.size))
	buffered := bufio.NewReader(section)
	reader, err := zlib.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	plain := bytes.NewBuffer(make([]byte, 0, b.size+1+bytes.MinRead))
	if _, err := plain.ReadFrom(io.LimitReader(reader, int64(b.size)+1)); err != nil {
		return nil, err
	}
	position, err := section.Seek(0, io.SeekCurrent)
	b.stream.size = uint64(position) - uint64(buffered.Buffered())
	return plain.Bytes(), err
}

func (b *compressedBundle) decompressZstd() ([]byte, error) {
	size, err := zstdFrameSize(b.stream)
	if err != nil {
		return nil, err
	}
	frame, err := b.stream.read(0, size, "its frame")
	if err != nil {
		return nil, err
	}
	b.stream.size = size
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(1<<32))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(frame, make([]byte, 0, b.size))
}

// zstdFrameSize walks the block headers of the frame at the region's start (RFC 8878, 3.1.1).
func zstdFrameSize(r region) (uint64, error) {
	const runLengthBlock, checksumSize = 1, 4
	blocks := bufio.NewReader(io.NewSectionReader(r.data, int64(r.start), int64(r.size)))
	head, _ := blocks.Peek(zstd.HeaderMaxSize)
	var header zstd.Header
	if err := header.Decode(head); err != nil {
		return 0, err
	}
	size, step := uint64(0), header.HeaderSize
	for last := false; !last; {
		_, _ = blocks.Discard(step) // The Peek fails if this does.
		block, err := blocks.Peek(3)
		if err != nil {
			return 0, io.ErrUnexpectedEOF
		}
		size += uint64(step)
		bits := int(block[0]) | int(block[1])<<8 | int(block[2])<<16
		last, step = bits&1 == 1, 3+bits>>3
		if bits>>1&3 == runLengthBlock {
			step = 3 + 1
		}
	}
	if header.HasCheckSum {
		size += checksumSize
	}
	return size + uint64(step), nil
}
