# The manual as a site: `mkdocs build --strict`, or `mkdocs serve`. See docs/README.md.
site_name: mcsim
site_description: Monte Carlo transport of light, X-rays and neutrons on GPUs and CPUs

theme:
  name: material
  font: false # The theme would otherwise fetch its fonts from the network.
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
    - search.highlight
    - toc.integrate # This leaves room for code of 100 columns.

use_directory_urls: false # Links then work from the disk too. Only the search needs a server.

plugins: [search]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: README.md
  - Guides:
      - Start:
          - guides/install.md
          - guides/first-run.md
          - guides/from-mcx.md
          - guides/from-mcml.md
          - guides/from-openmc.md
      - Light:
          - guides/own-volume.md
          - guides/mesh.md
          - guides/fnirs.md
          - guides/light-dose.md
          - guides/lookup-table.md
          - guides/spectroscopy.md
          - guides/sfdi.md
          - guides/dcs.md
          - guides/mueller.md
          - guides/fluorescence.md
      - X-rays and gamma rays:
          - guides/radiograph.md
          - guides/ct-dose.md
          - guides/shielded-room.md
          - guides/nai-spectrum.md
      - Neutrons:
          - guides/neutron-shield.md
          - guides/criticality.md
      - Large jobs:
          - guides/cluster.md
  - Reference:
      - Writing a scenario:
          - reference/glossary.md
          - reference/scenario.md
          - reference/keys.md
          - reference/editors.md
          - reference/materials.md
          - reference/sources.md
          - reference/detectors.md
          - reference/tallies.md
          - reference/sweeps.md
          - reference/steering.md
      - Geometry:
          - reference/volumes.md
          - reference/solids.md
          - reference/meshes.md
          - reference/cells.md
      - Light:
          - reference/tissue.md
          - reference/polarisation.md
          - reference/fluorescence.md
          - reference/cameras.md
          - reference/probes.md
          - reference/sensitivity.md
          - reference/fitting.md
          - reference/importing.md
          - reference/pmcx.md
      - X-rays and neutrons:
          - reference/xrays.md
          - reference/xray-sources.md
          - reference/xray-detectors.md
          - reference/neutrons.md
          - reference/nuclides.md
          - reference/openmc.md
      - Running:
          - reference/commands.md
          - reference/viewing.md
          - reference/warnings.md
          - reference/clusters.md
          - reference/building.md
      - Using a result:
          - reference/results.md
          - reference/python.md
          - reference/pictures.md
          - reference/report.md
          - reference/exports.md
      - Random numbers:
          - reference/rng.md
          - reference/opencl.md
  - Methods:
      - Physics and statistics:
          - methods/light.md
          - methods/mie.md
          - methods/polarisation.md
          - methods/fluorescence.md
          - methods/cameras.md
          - methods/xrays.md
          - methods/neutrons.md
          - methods/geometry.md
          - methods/steering.md
          - methods/errors.md
          - methods/fits.md
      - Evidence:
          - methods/validation.md
          - methods/performance.md
          - methods/platforms.md
          - methods/robustness.md
          - methods/pmcx-checks.md
          - methods/rng-quality.md
      - The code:
          - methods/architecture.md
          - methods/extending.md
          - methods/file-format.md
