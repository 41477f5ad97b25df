package store

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"kernmap/engine/diag"
	"kernmap/permalink"
)

const shortWait = 50 * time.Millisecond

func mustPut(t *testing.T, s *Store, path string) permalink.Stored {
	t.Helper()
	stored, err := s.Put(path)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func wantStored(t *testing.T, s *Store, id, want string) {
	t.Helper()
	if got, err := s.Get(id); got != want || err != nil {
		t.Fatalf("%s gives %.40q, %v", id, got, err)
	}
}

func wantCode(t *testing.T, err error, code diag.Code) {
	t.Helper()
	got := diag.Code("no error")
	if err != nil {
		got = diag.From(err).Code
	}
	if got != code {
		t.Fatalf("got %v, want %s", err, code)
	}
}

func TestStoreKeepsAndDeletes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	s := New(dir, 0)
	_, err := s.Get("none")
	wantCode(t, err, permalink.NoSuchLink)
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("looking a link up created the data folder")
	}
	first, second := mustPut(t, s, "/k/a"), mustPut(t, s, "/k/a")
	if first.ID == second.ID || !regexp.MustCompile(`^[a-z2-7]{26}$`).MatchString(first.ID) {
		t.Fatalf("ids %q and %q", first.ID, second.ID)
	}
	wantStored(t, New(dir, 0), first.ID+").", "/k/a")
	wantCode(t, s.Delete(first.ID, second.DeleteKey), permalink.WrongKey)
	wantCode(t, s.Delete(first.ID, first.DeleteKey), "no error")
	_, err = s.Get(first.ID)
	wantCode(t, err, permalink.NoSuchLink)
	wantStored(t, s, second.ID, "/k/a")
	_, err = s.Put(strings.Repeat("x", permalink.MaxStored+1))
	wantCode(t, err, diag.TooLarge)
}

func TestFullStoreLosesNothing(t *testing.T) {
	const capacity = 1 << 20
	s, path := New(t.TempDir(), capacity), strings.Repeat("x", 20<<10)
	var kept []permalink.Stored
	for range capacity / len(path) {
		stored, err := s.Put(path)
		if err != nil {
			wantCode(t, err, permalink.StoreFull)
			break
		}
		kept = append(kept, stored)
	}
	info, _ := os.Stat(s.path)
	if held := len(kept) * len(path); info.Size() > capacity || held < capacity/3 {
		t.Fatalf("a file of %d bytes holds %d", info.Size(), held)
	}
	for _, stored := range kept {
		wantStored(t, s, stored.ID, path)
		wantCode(t, s.Delete(stored.ID, stored.DeleteKey), "no error")
	}
	mustPut(t, s, path)
}

func TestLockedStoreRecovers(t *testing.T) {
	s := New(t.TempDir(), 0)
	stored := mustPut(t, s, "/k/a")
	s.reading.wait, s.writing.wait = shortWait, shortWait
	other, err := bbolt.Open(s.path, 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	_, err = s.Put("/k/b")
	wantCode(t, err, permalink.StoreLocked)
	_, err = s.Get(stored.ID)
	wantCode(t, err, permalink.StoreLocked)
	_ = other.Close()
	time.Sleep(shortWait)
	wantStored(t, s, stored.ID, "/k/a")
}

func TestUnwritableStore(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"HOME", "XDG_DATA_HOME", "AppData"} {
		t.Setenv(name, "")
	}
	for _, dir := range []string{filepath.Join(file, "data"), ""} {
		_, err := New(dir, 0).Put("/k/a")
		if wantCode(t, err, permalink.StoreUnavailable); strings.Contains(err.Error(), file) {
			t.Errorf("%q shows the server's path", err)
		}
	}
}

func TestDamagedOrNewerFileIsLeftAlone(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"not a store": func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("text"), 9000), 0o600) },
		"cut short":   func(path string) error { return os.Truncate(path, int64(2*os.Getpagesize())) },
		"pages overwritten": func(path string) error {
			data, _ := os.ReadFile(path)
			copy(data[2*os.Getpagesize():], bytes.Repeat([]byte{0xff}, len(data)))
			return os.WriteFile(path, data, 0o600)
		},
		"newer": func(path string) error {
			db, err := bbolt.Open(path, 0o600, nil)
			if err != nil {
				return err
			}
			defer db.Close()
			return db.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte(metaBucket)).Put([]byte(formatKey), []byte("2")) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := New(t.TempDir(), 0)
			stored := mustPut(t, s, "/k/a")
			if err := spoil(s.path); err != nil {
				t.Fatal(err)
			}
			before, _ := os.ReadFile(s.path)
			_, err := s.Get(stored.ID)
			wantCode(t, err, permalink.StoreUnavailable)
			_, err = s.Put("/k/b")
			wantCode(t, err, permalink.StoreUnavailable)
			if after, _ := os.ReadFile(s.path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

// The test runs itself as a writer, which prints each id that Put returned until it is killed.
func TestLinksSurviveKill(t *testing.T) {
	const dirVariable = "KERNMAP_TEST_STORE"
	path := strings.Repeat("x", 3000)
	if dir := os.Getenv(dirVariable); dir != "" {
		for s := New(dir, 0); ; {
			fmt.Println(mustPut(t, s, path).ID)
		}
	}
	dir := t.TempDir()
	var ids []string
	for round := range 8 {
		writer := exec.Command(os.Args[0], "-test.run=^TestLinksSurviveKill$")
		writer.Env = append(os.Environ(), dirVariable+"="+dir)
		out, _ := writer.StdoutPipe()
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		for lines, n := bufio.NewScanner(out), 0; lines.Scan(); n++ {
			ids = append(ids, lines.Text())
			if n == round {
				time.Sleep(time.Duration(round) * 150 * time.Microsecond)
				_ = writer.Process.Kill()
			}
		}
		_ = writer.Wait()
	}
	if len(ids) < 36 {
		t.Fatalf("only %d links were made", len(ids))
	}
	for _, id := range ids {
		wantStored(t, New(dir, 0), id, path)
	}
}
