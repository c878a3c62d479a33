package model

// PackageID is a position in Index.Packages.
type PackageID int32

// Package is a part of a repository that is released under a name of its own.
type Package struct {
	Name string
	// Aliases are what else a query may call it: its folders, and the names in its manifests and tags.
	Aliases []string
	// Dirs are the folders that it has had, the present one first. The root is ".".
	Dirs []string
	// Changelog is the path of its own changelog at HEAD, if it has one.
	Changelog string
	// Releases are positions in Index.Releases, in order. They are nil where its releases are the project's.
	Releases []int32
	// InStep is true where the project's releases ship it, whether or not it has tags beside them.
	InStep bool
	// Removed is true where HEAD no longer has it.
	Removed bool
	// Notice says why its manifest could not be read.
	Notice string
}

// PackageChange is a package that a row changed.
type PackageChange struct {
	Package PackageID
	// FirstRelease is the first of the package's releases to have the row, or "".
	FirstRelease string
}

// PackagesOf returns the packages that a row changed, in the order of Index.Packages.
func (x *Index) PackagesOf(row Row) []PackageChange {
	if int(row) >= len(x.ChangedPackages) {
		return nil
	}
	return x.ChangedPackages[row]
}
