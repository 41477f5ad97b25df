package store

import (
	"encoding/binary"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"kernmap/permalink"
)

// Two Stores on one folder share nothing but its files, as two servers do.
func TestLinksOpenWhileAnotherServerWrites(t *testing.T) {
	dir := t.TempDir()
	writer, reader := New(dir, 0), New(dir, 0)
	writer.writing.wait = readWait // for a busy machine
	stored := mustPut(t, writer, "/k/a")
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 25 {
				if _, err := writer.Put(strings.Repeat("x", 50<<10)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	written := make(chan struct{})
	go func() { writers.Wait(); close(written) }()
	for opens := 0; ; opens++ {
		select {
		case <-written:
			if opens < 25 {
				t.Errorf("only %d opens had their turn among 100 writes", opens)
			}
			return
		default:
		}
		if _, err := reader.Get(stored.ID); err != nil {
			t.Error(err)
		}
	}
}

func TestLinksOpenDuringABackupThatRefusesAWrite(t *testing.T) {
	s := New(t.TempDir(), 0)
	stored := mustPut(t, s, "/k/a")
	backup := flock.New(s.path)
	if err := backup.RLock(); err != nil {
		t.Fatal(err)
	}
	defer backup.Close()
	s.writing.wait = shortWait
	_, err := s.Put("/k/b")
	wantCode(t, err, permalink.StoreLocked)
	wantStored(t, s, stored.ID, "/k/a")
}

func TestDamagedFreelistLeavesTheFileUnlocked(t *testing.T) {
	s := New(t.TempDir(), 0)
	stored := mustPut(t, s, "/k/a")
	data, err := os.ReadFile(s.path)
	if err != nil {
		t.Fatal(err)
	}
	const flagsAt, freelistFlag = 8, 0x10 // in bbolt's page header
	for page := 0; page < len(data); page += os.Getpagesize() {
		if binary.NativeEndian.Uint16(data[page+flagsAt:]) == freelistFlag {
			binary.NativeEndian.PutUint16(data[page+flagsAt:], 0xffff)
		}
	}
	if err := os.WriteFile(s.path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		_, err = s.Put("/k/b")
		wantCode(t, err, permalink.StoreUnavailable)
		wantStored(t, s, stored.ID, "/k/a")
	}
	other := flock.New(s.path)
	defer other.Close()
	if free, err := other.TryLock(); !free {
		t.Errorf("the file is still locked: %v", err)
	}
}
