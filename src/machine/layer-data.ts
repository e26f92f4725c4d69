import { readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { filesIn } from "./layer-folder.ts";
import type { LayerManifest } from "./layer-manifest.ts";

/** A method must not find a data set, and so its labels, inside a package. These are for packages that nobody has looked through. */
export const DATA = {
  remove: [
    "bin/**",
    "**/{test,tests,testing_data,test_data}/**",
    "**/{data,_data,dataset,datasets,_datasets,corpora,examples,samples,sample_data}/**",
    "**/*.{csv,tsv,arff,data,dat,jsonl,parquet,feather,arrow,xls,xlsx,ods,dta,sav,rda,rds,RData,sqlite,db}",
    "**/*.{npy,npz,mat,h5,hdf5,nc,pkl,pickle,joblib,pt,pth,svm,libsvm,gz,tgz,bz2,xz,zst,zip,tar,7z}",
  ],
  keep: ["**/*.{py,so}", "**/*.so.*", "*.dist-info/**"],
};

export function removeFiles(layer: string, { remove, keep }: Pick<LayerManifest, "remove" | "keep">): void {
  const matching = (patterns: string[]): string[] => filesIn(layer, patterns).map((file) => join(layer, file));
  const isSpare = (folder: string): boolean => folder !== layer && readdirSync(folder).length === 0;
  for (const file of new Set(matching(remove)).difference(new Set(matching(keep)))) {
    rmSync(file);
    for (let folder = dirname(file); isSpare(folder); folder = dirname(folder)) rmdirSync(folder);
  }
}
