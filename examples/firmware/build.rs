fn main() -> Result<(), flashtok::build::Error> {
    flashtok::build::WordTrainer::words().train_files(&["../../vocab/corpus.txt"])?.embed("vocab")
}
