package cache

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// storePrefix starts the name of a folder that holds the indexes made with one sync store.
const storePrefix = "synced-"

// StoreDir is the folder in dir for the indexes that hold text from a sync store. It serves as a dir itself.
func StoreDir(dir, store string) string { return filepath.Join(dir, storePrefix+store) }

// rootOf returns the cache's own folder, given that or a store's.
func rootOf(dir string) string {
	if strings.HasPrefix(filepath.Base(dir), storePrefix) {
		return filepath.Dir(dir)
	}
	return dir
}

// ForgetStore removes every index that may hold a store's text. That includes the indexes of
// other builds in dir itself: the first release kept synced text there, and this one cannot read them.
func ForgetStore(dir, store string) error {
	files, err := listFiles(dir)
	if len(files) == 0 && err == nil {
		return nil
	}
	err = errors.Join(err, os.RemoveAll(StoreDir(dir, store)))
	for _, file := range files {
		name, isIndex := strings.CutSuffix(file.path, suffix)
		if isIndex && filepath.Dir(file.path) == filepath.Clean(dir) && !isOwn(file.path) {
			err = errors.Join(err, os.RemoveAll(file.path), os.RemoveAll(name+segmentSuffix))
		}
	}
	return err
}

// isOwn reports whether this very program wrote an index.
func isOwn(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(header))
	_, err = io.ReadFull(file, start)
	return err == nil && errHeader == nil && string(start) == header
}

type cacheFile struct {
	fs.FileInfo
	path string
}

// listFiles returns the cache's files in dir, and in its stores' folders.
func listFiles(dir string) (files []cacheFile, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	for _, entry := range entries {
		path, extension := filepath.Join(dir, entry.Name()), filepath.Ext(entry.Name())
		if entry.IsDir() && strings.HasPrefix(entry.Name(), storePrefix) {
			inner, innerErr := listFiles(path)
			files, err = append(files, inner...), errors.Join(err, innerErr)
		} else if info, infoErr := entry.Info(); infoErr == nil && (extension == suffix || extension == segmentSuffix) {
			files = append(files, cacheFile{info, path})
		}
	}
	return files, err
}
